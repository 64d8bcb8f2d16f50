"""`maho demo`: a profile of made-up mail, and a real agent exchange with it."""

import argparse
import logging
import os
import shutil
import signal
import tempfile
import threading
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path

from helper.api.setup import ImportMail
from maho.cli.browse import hand_over, run_browser
from maho.cli.demo_mail import write_demo_maildir
from maho.cli.offline import ask
from maho.errors import MahoError
from maho.profile.lock import open_profile
from maho.profile.paths import DEMO, Profile
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, Settings
from maho.ui.display import has_real_display

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The demo has a profile of its own, which each run fills afresh."


def run(_: Profile, _options: argparse.Namespace) -> int:
    profile = Profile(DEMO)
    if hand_over(profile, ""):
        print("The demo is open already. Quit it to see the exchange again.")
        return 0
    windowed = has_real_display()
    exchange: Future[None] = Future()

    def converse() -> None:
        from maho.cli.demo_exchange import show_exchange

        try:
            show_exchange(profile)
            exchange.set_result(None)
        except Exception as error:
            log.exception("The demo's exchange failed")
            exchange.set_exception(error)
        finally:
            # Also when rich ends this thread, as it does once nobody reads stdout.
            if not (windowed and exchange.done()) or exchange.exception():
                os.kill(os.getpid(), signal.SIGTERM)

    with open_profile(profile):
        fill(profile)
        status = run_browser(
            profile, headless=not windowed, on_started=threading.Thread(target=converse, daemon=True).start
        )
    if exchange.done() and exchange.exception():
        raise MahoError(f"The demo's exchange failed. {profile.log_file} says where.")
    return status


def fill(profile: Profile) -> None:
    """Afresh, so that the mail is dated today and its sign-in code is still new."""
    shutil.rmtree(profile.mail_directory, ignore_errors=True)
    profile.settings_file.unlink(missing_ok=True)
    settings = Settings(profile.settings_file)
    settings.set(MAIL_ENABLED, True)
    settings.set(READ_ALLOWED, True)
    with tempfile.TemporaryDirectory() as scratch:
        maildir = Path(scratch) / "Maildir"
        write_demo_maildir(maildir, datetime.now().astimezone())
        ask(profile, ImportMail(str(maildir), name="Demo"), fills_demo=True)
