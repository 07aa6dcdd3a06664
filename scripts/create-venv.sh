#!/usr/bin/env bash
# Create .venv with $PYTHON, or else with the first Python on the path that is new enough.
set -euo pipefail

for python in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "Creating .venv with $("$python" --version), from the pinned versions." >&2
        # Half a .venv would pass for a whole one on the next run.
        "$python" -m venv .venv || { rm -rf .venv; exit 1; }
        exit 0
    fi
done
echo "clusterreel needs Python 3.11 or newer. Name one, as in 'make demo PYTHON=python3.12'," >&2
echo "or use environment.yml, which brings its own (see docs/install.md)." >&2
exit 1
