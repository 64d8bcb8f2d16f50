#!/bin/sh
# Usage: install_peers.sh DIR. Puts the mail servers that `make bench` times there, apart from Maho's packages.
set -eu

if ! node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null; then
    echo "email-mcp needs Node 22 or later on PATH." >&2
    exit 1
fi
if cmp -s "$0" "$1/installed.sh"; then exit; fi

[ -x "$1/python/bin/python" ] || .venv/bin/python -m venv "$1/python"
"$1/python/bin/python" -m pip install --quiet --disable-pip-version-check mcp-email-server==1.13.3
npm install --prefix "$1" --loglevel error --no-audit --no-fund --ignore-scripts @codefuturist/email-mcp@0.2.0
cp "$0" "$1/installed.sh"
