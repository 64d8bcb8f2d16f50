#!/bin/sh
# Usage: install.sh DIR. Puts the outside checkers there, apart from Maho's own packages.
set -eu
here=$(dirname "$0")
. "$here/../system.sh"

require_node 24
[ -x "$1/bin/python" ] || .venv/bin/python -m venv "$1"
pip_install "$1" schemathesis==4.32.5
# Node looks for packages beside the script that imports them.
cp "$here/package.json" "$here"/*.mjs "$1"
npm install --prefix "$1" --loglevel error --no-audit --no-fund
