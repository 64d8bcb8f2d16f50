"""How soon the window shows, and the longest that it keeps the person waiting."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from contextlib import closing
from functools import partial

from benchmarks.expecting import expect
from benchmarks.stage import Stage
from benchmarks.tables import BySize, Row, number, spread, table, verdict
from benchmarks.timing import seconds
from bridge.protocol import Json
from maho.browsing.places import words_of
from maho.browsing.records import Records, SavedTab
from maho.profile.paths import Profile
from tests.support.dovecot import Mailbox
from tests.support.mails import mail

TARGET_START_S = 0.6
TARGET_STALL_MS = 50

PAGES = 100_000
TABS = 30
STARTS = 5
_PATIENCE_S = 900
_LINE = "> A quoted line of a very long mail, with https://example.org/ in it.\n"

# Runs `maho`, and leaves at the window's first paint.
_UNTIL_PAINTED = """
import os, maho.cli
from maho.ui.browser.window import Window
Window.paintEvent = lambda *_: os._exit(0)
maho.cli.main()
"""


def measure(stage: Stage) -> Json:
    browsing = _with_history()
    start = partial(_python, "-c", _UNTIL_PAINTED, "--profile", browsing.name)
    return {
        "start seconds": statistics.median(seconds(start) for _ in range(STARTS)),
        "typing": _play("typing", browsing),
        "mailbox": _play("mailbox", stage.new_maho("window", stage.mailbox).profile),
        "long mails": _play("long", stage.new_maho("long", _with_long_mails(stage)).profile),
    }


def report(by_size: BySize) -> str:
    messages = max(by_size)
    result = by_size[messages]
    start, typing = result["start seconds"], result["typing"]

    def stall_row(name: str, turn: Json, *, judged: bool = True) -> Row:
        judgement = verdict(str(TARGET_STALL_MS), turn["stall"] <= TARGET_STALL_MS) if judged else ""
        return [name, f"{number(turn['stall'])} ({number(turn['busy'])})", judgement]

    browser = [
        [
            f"From launch to the first paint, with {TABS} tabs to restore",
            f"{start:.2f} s",
            verdict(f"{TARGET_START_S} s", start <= TARGET_START_S),
        ],
        [f"From a key to its suggestions, of {PAGES:,} pages, ms", spread(typing["suggestions"]), ""],
    ]
    stalls = [
        *(stall_row(name, turn) for name, turn in result["mailbox"].items()),
        *(stall_row(name, turn, judged=False) for name, turn in result["long mails"].items()),
        stall_row("Typing an address", typing["stall"], judged=False),
    ]
    return "\n\n".join(
        [
            table(["The window", "Median", "Target"], browser),
            table([f"{messages:,} messages", "Longest stall, ms", "Target"], stalls),
        ]
    )


def _with_history() -> Profile:
    (profile := Profile("history")).create()
    chance, rows = random.Random(1), []
    for page in range(PAGES):
        address = f"https://site{chance.randrange(2000)}.test/articles/{chance.randbytes(16).hex()}"
        title = f"The quarterly report number {page} on many things"
        rows.append((address, title, words_of(address, title), 1, page, chance.random()))
    with closing(Records(profile.browsing_file)) as records:
        records.database.replace_all("history", rows)
        records.save_tabs([SavedTab(*row[:2]) for row in rows[:TABS]])
    return profile


def _with_long_mails(stage: Stage) -> Mailbox:
    mailbox = stage.dovecot.new_mailbox()
    mailbox.append(mail("Longtext", _LINE * 28_000))
    mailbox.append(mail("Longhtml", html=f"<p style='color: #333'>{_LINE}</p>" * 30_000))
    return mailbox


def _play(scene: str, profile: Profile) -> Json:
    figures: Json = json.loads(_python("-m", "benchmarks.window", scene, profile.name))
    shutil.rmtree(profile.mail_directory, ignore_errors=True)  # A second copy of all the mail.
    return figures


def _python(*arguments: str) -> str:
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    ran = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=_PATIENCE_S
    )
    expect(ran.returncode == 0, ran.stderr)
    return ran.stdout
