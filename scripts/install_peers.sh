#!/bin/sh
# Usage: install_peers.sh DIR. Puts the mail servers that `make bench` times there, apart from Maho's packages.
set -eu
. "$(dirname "$0")/system.sh"

require_node 22
if cmp -s "$0" "$1/installed.sh"; then exit; fi

[ -x "$1/python/bin/python" ] || .venv/bin/python -m venv "$1/python"
pip_install "$1/python" mcp-email-server==1.13.3
npm install --prefix "$1" --loglevel error --no-audit --no-fund --ignore-scripts @codefuturist/email-mcp@0.2.0
cp "$0" "$1/installed.sh"
