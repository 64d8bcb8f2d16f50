"""python -m benchmarks.window SCENE PROFILE: runs the browser, plays a scene, and prints its figures."""

import asyncio
import json
import signal
import sys

from PySide6.QtWidgets import QApplication

from benchmarks.window import history, mail_page
from bridge.protocol import Json
from maho.cli.browse import run_browser
from maho.profile.lock import open_profile
from maho.profile.paths import Profile
from maho.ui.browser.window import Window

SCENES = {
    "typing": history.type_addresses,
    "mailbox": mail_page.use_mailbox,
    "long": mail_page.open_long_mails,
}


def main(scene: str, profile_name: str) -> None:
    plays: list[asyncio.Future[Json]] = []

    def begin() -> None:
        (window,) = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]
        plays.append(asyncio.ensure_future(SCENES[scene](window)))
        plays[0].add_done_callback(lambda _: signal.raise_signal(signal.SIGTERM))

    with open_profile(profile := Profile(profile_name)):
        run_browser(profile, headless=False, on_started=begin)
    print(json.dumps(plays[0].result()))


main(*sys.argv[1:])
