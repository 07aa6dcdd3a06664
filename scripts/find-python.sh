#!/usr/bin/env bash
# Print the Python to use: that of .venv, or $PYTHON, or the first on the path that is new enough.
set -euo pipefail

wanted=$(<.python-version)
is_new_enough() {
    "$1" -c "import sys; sys.exit(sys.version_info < (${wanted/./, }))" 2>/dev/null
}

if [[ -d .venv ]]; then
    is_new_enough .venv/bin/python && echo .venv/bin/python && exit
    echo "clusterreel needs Python $wanted, which .venv lacks: delete .venv and run this again." >&2
    exit 1
fi
for python in ${PYTHON:-python3 python$wanted}; do
    is_new_enough "$python" && echo "$python" && exit
done
echo "clusterreel needs Python $wanted or newer: name it with PYTHON=, or see docs/install.md." >&2
exit 1
