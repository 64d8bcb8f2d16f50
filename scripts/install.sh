#!/bin/sh
# Usage: install.sh install|uninstall PREFIX. The installed Maho doesn't depend on this checkout.
set -eu
cd "$(dirname "$0")/.."
users_path=$PATH
. scripts/system.sh

case $2 in
    /*) prefix=${2%/} ;;
    \~/*) prefix=$HOME/${2#??} ;;
    *) fail "PREFIX must be an absolute path, such as $HOME/.local." ;;
esac
# Not share/maho, which holds the profiles.
environment=$prefix/lib/maho
link=$prefix/bin/maho

link_is_ours() { [ "$(readlink "$link")" = "$environment/bin/maho" ]; }

if [ "$1" = uninstall ]; then
    [ -f "$environment/pyvenv.cfg" ] || fail "Maho isn't installed in $prefix. Pass the PREFIX it was installed with."
    if grep -qsF "$environment/" "${XDG_DATA_HOME:-$HOME/.local/share}/applications/maho.desktop"; then
        "$environment/bin/maho" desktop --remove
    fi
    if link_is_ours; then rm "$link"; fi
    rm -rf "$environment"
    say "Removed Maho from $prefix. Your profiles and mail are untouched."
    exit
fi

if [ -e "$link" ] && ! link_is_ours; then
    fail "$link already exists. Remove it, or choose another PREFIX."
fi
ensure_packages run
ensure_environment "$environment"
say "Installing Maho into $environment. The first time takes a minute or two."
pip_install "$environment" .
mkdir -p "$prefix/bin"
ln -sf "$environment/bin/maho" "$link"
say "Installed $link."
[ $manager = brew ] || "$link" desktop
case ":$users_path:" in
    *":$prefix/bin:"*) ;;
    *) say "That folder isn't on your PATH. Add this to your shell's profile: export PATH=\"$prefix/bin:\$PATH\"" ;;
esac
