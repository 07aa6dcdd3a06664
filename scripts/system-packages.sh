#!/usr/bin/env bash
# Install the Debian or Ubuntu packages that are missing for `run` (the product) or `test`.
set -euo pipefail

# Ubuntu has Chromium only as a snap, which containers cannot run. It gets Playwright's build.
# Its Firefox is a snap too, so there the tests in Firefox run only if one is installed.
has_browser_packages() { ! grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; }

case "$1" in
run)
    wanted=(gcc libc6-dev pkg-config libcairo2-dev mesa-vulkan-drivers libvulkan1)
    # Only the system's own Python keeps its headers and venv in packages of their own.
    where='import sys; print(sys.base_prefix, "python%d.%d" % sys.version_info[:2])'
    read -r prefix python < <("$(bash scripts/find-python.sh)" -c "$where")
    if [[ $prefix == /usr ]]; then wanted+=("$python-venv" "$python-dev"); fi
    ;;
test)
    wanted=(poppler-utils librsvg2-bin make texlive-latex-base texlive-latex-recommended)
    if has_browser_packages; then
        command -v chromium >/dev/null || wanted+=(chromium)
        command -v firefox >/dev/null || wanted+=(firefox-esr)
    fi
    # Firefox plays H.264 through the system's libavcodec.
    compgen -G '/usr/lib/*/libavcodec.so.*' >/dev/null || wanted+=(libavcodec-extra)
    ;;
esac

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. It needs its own counterparts of: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null || true)
    grep -qx installed <<<"$status" || missing+=("$package")
done

if ((${#missing[@]})); then
    echo "Installing system packages with apt: ${missing[*]}" >&2
    as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Have them installed, then run this again." >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
fi

stamp=.venv/installed-chromium
if [[ $1 == test && ! -e $stamp ]] && ! command -v chromium >/dev/null; then
    echo "Installing Playwright's Chromium, and with apt the libraries that it needs." >&2
    .venv/bin/playwright install --with-deps chromium
    touch "$stamp"
fi
