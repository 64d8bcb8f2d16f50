"""`maho [URL]`: the browser."""

import argparse
import json
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from helper.api.logs import log_to
from maho import __version__
from maho.cli import COMMANDS
from maho.errors import MahoError
from maho.profile import login
from maho.profile.lock import ProfileInUse, open_profile
from maho.profile.paths import Profile
from maho.profile.sockets import connect, is_served
from maho.ui.display import has_display

# How long a Maho that is starting or quitting may take to listen, or to let go of the profile.
_PATIENCE_S: Final = 15


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", default="", metavar="URL", help="a page to open")
    parser.add_argument("--headless", action="store_true", help="show no window until Maho is launched again")
    parser.add_argument("--version", action="version", version=f"maho {__version__}")
    parser.epilog = "commands:\n" + "\n".join(
        f"  {name:11} {summary}" for name, (_, summary) in COMMANDS.items()
    )


def run(profile: Profile, options: argparse.Namespace) -> int:
    url = options.url
    with suppress(OSError):
        if url and Path(url).is_file():
            url = Path(url).resolve().as_uri()
    deadline = time.monotonic() + _PATIENCE_S
    while True:
        try:
            with open_profile(profile):
                return run_browser(profile, url=url, headless=options.headless)
        except ProfileInUse:
            wants_window = bool(url) or not options.headless
            if wants_window and (windowless := _windowless_browser(profile)):
                _ask_to_make_way(windowless)
            elif hand_over(profile, url if wants_window else None):
                return 0
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def run_browser(
    profile: Profile, *, url: str = "", headless: bool, on_started: Callable[[], None] | None = None
) -> int:
    """The caller holds the profile open."""
    from maho.ui import app

    # A client's token is nothing for the helper or a password command to inherit.
    for name in login.VARIABLES:
        os.environ.pop(name, None)
    log_to(profile.log_file)
    profile.lock_file.write_text("" if has_display() else str(os.getpid()))
    return app.run(profile, url=url, headless=headless, on_started=on_started)


def _windowless_browser(profile: Profile) -> int | None:
    """The process id of a running browser that was started with no display, as many MCP clients start it."""
    return int(profile.lock_file.read_text() or 0) if is_served(profile.window_socket) else None


def _ask_to_make_way(process_id: int) -> None:
    """It can never show a window, so this launch takes its place. Its agents reconnect by themselves."""
    if not has_display():
        raise MahoError("Maho is running, but there is no display to open a window on.")
    with suppress(ProcessLookupError):
        os.kill(process_id, signal.SIGTERM)


def hand_over(profile: Profile, url: str | None) -> bool:
    """Whether a browser runs on the profile. Unless `url` is None, it opens a tab."""
    try:
        with connect(profile.window_socket) as link:
            if url is not None:
                link.sendall(json.dumps(url).encode() + b"\n")
    except OSError:
        return False
    return True
