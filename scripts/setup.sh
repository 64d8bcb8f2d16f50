#!/bin/sh
# Usage: setup.sh run|test|bench. Readies the system and .venv for that make target.
set -eu
cd "$(dirname "$0")/.."
. scripts/system.sh

case $1 in
    run) ensure_packages run; extra= ;;
    test) ensure_packages run test; extra=dev ;;
    bench) ensure_packages run test bench; extra=dev,bench ;;
esac
ensure_environment .venv

# A copy of what was installed from: unlike a file's time, it survives switching branches.
installed=.venv/installed-${extra:-base}.toml
if ! cmp -s pyproject.toml "$installed"; then
    say "Installing Python packages into .venv. The first time takes a minute or two."
    pip_install .venv --editable ".${extra:+[$extra]}"
    cp pyproject.toml "$installed"
fi
