# shellcheck shell=sh
# Functions that install what the system lacks: libraries, programs and Python itself.

PATH="$PATH:/usr/local/sbin:/usr/sbin:/sbin:/opt/homebrew/bin:/opt/homebrew/sbin"

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

if [ "$(uname -s)" = Darwin ]; then manager=brew
elif has apt-get; then manager=apt
elif has dnf; then manager=dnf
elif has pacman; then manager=pacman
else manager=unknown
fi

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"
    elif ! has sudo; then return 1
    elif [ -n "${CI:-}" ]; then sudo -n "$@"
    else sudo "$@"
    fi
}

install_packages() {
    say "Installing with $manager: $*"
    case $manager in
        apt) apt_install "$@" ;;
        dnf) as_root dnf install -y "$@" ;;
        pacman) as_root pacman -S --needed --noconfirm "$@" ;;
        brew) has brew || fail "Maho needs $*. Install Homebrew from https://brew.sh, then try again."
              brew install "$@" ;;
    esac || fail "Couldn't install these packages: $*. Install them as an administrator, then try again."
}

apt_install() {
    # One unreachable third-party source fails the update, yet leaves the lists that matter.
    as_root apt-get update -qq || true
    for name; do
        shift
        if apt-cache show "${name}t64" >/dev/null 2>&1; then name=${name}t64; fi
        set -- "$@" "$name"
    done
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"
}

is_present() {
    case $1 in
        lib*) case $libraries in *"/$1"*) ;; *) return 1 ;; esac ;;
        font) find /usr/share/fonts /usr/local/share/fonts -name '*.[ot]t[fc]' 2>/dev/null | grep -q . ;;
        # Debian packages the IMAP server apart from the rest of Dovecot.
        dovecot) has dovecot && { [ $manager != apt ] || [ -x /usr/lib/dovecot/imap ]; } ;;
        *) has "$1" ;;
    esac
}

# Takes purposes, as in the first column of packages.txt.
ensure_packages() {
    libraries=$(ldconfig -p 2>/dev/null || true)
    missing=
    while read -r purpose sign apt dnf pacman brew; do
        case " $* " in *" $purpose "*) ;; *) continue ;; esac
        case $manager in
            apt) name=$apt ;;
            dnf) if [ "$dnf" = "=" ]; then name="$sign()(64bit)"; else name=$dnf; fi ;;
            pacman) name=$pacman ;;
            brew) name=$brew ;;
            *) name=$sign ;;
        esac
        [ "$name" = - ] || is_present "$sign" || missing="$missing $name"
    done <scripts/packages.txt

    if [ -z "$missing" ]; then return; fi
    if [ $manager = unknown ]; then
        say "This system has no apt, dnf or pacman. If Maho fails, install what seems to be missing:$missing"
        return
    fi
    had_dovecot=$(command -v dovecot || true)
    # shellcheck disable=SC2086
    install_packages $missing
    if [ $manager = apt ] && [ -z "$had_dovecot" ] && has dovecot; then
        say "Turning off the Dovecot service that apt has just set up. The tests run their own."
        as_root invoke-rc.d dovecot stop || true
        as_root update-rc.d dovecot disable || true
    fi
}

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return; fi
    done
    return 1
}

install_python() {
    case $manager in
        apt) has python3 || install_packages python3 python3-venv ;;
        dnf) install_packages python3.12 ;;
        pacman) install_packages python ;;
        brew) install_packages python@3.13 ;;
    esac
}

# Makes a virtual environment in the folder given, unless a working one is there.
ensure_environment() {
    if "$1/bin/python" -c 'import pip' 2>/dev/null; then return; fi
    # Other tools, such as uv, make environments without pip.
    if "$1/bin/python" -m ensurepip >/dev/null 2>&1; then return; fi
    find_python || { [ -z "${PYTHON:-}" ] && install_python && find_python; } ||
        fail "Maho needs Python 3.11 or newer. Install it, then try again with PYTHON=/path/to/python."
    if [ $manager = apt ] && ! "$python" -c 'import ensurepip' 2>/dev/null; then
        install_packages "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    "$python" -m venv --clear "$1"
}

# Takes an environment's folder, and then what to install there.
pip_install() {
    python=$1/bin/python
    shift
    "$python" -m pip install --quiet --disable-pip-version-check "$@"
}

require_node() {
    node -e "process.exit(parseInt(process.versions.node) < $1 ? 1 : 0)" 2>/dev/null ||
        fail "This needs Node $1 or later on PATH."
}
