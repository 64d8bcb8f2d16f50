#!/bin/sh
# Usage: install.sh DIR. Puts the outside checkers there, apart from Maho's own packages.
set -eu
here=$(dirname "$0")

if ! node -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)' 2>/dev/null; then
    echo "These checks need Node 24 or later on PATH." >&2
    exit 1
fi
[ -x "$1/bin/python" ] || .venv/bin/python -m venv "$1"
"$1/bin/python" -m pip install --quiet --disable-pip-version-check schemathesis==4.32.5
# Node looks for packages beside the script that imports them.
cp "$here/package.json" "$here"/*.mjs "$1"
npm install --prefix "$1" --loglevel error --no-audit --no-fund
