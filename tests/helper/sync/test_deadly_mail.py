"""Mail that ends the process which parses it."""

import os
import signal
import subprocess
import sys

import pytest

from helper.api import mail_page, reads
from helper.api.limits import LIMITS
from helper.message.model import VERSION
from tests.support.maho import wait_for
from tests.support.mails import mail, write_maildir

DEADLY_PARSER = """
import ctypes, resource
from helper.indexing import rereading
from helper.store.intake import cpu_limit, entries
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
def parse(raw, parse=entries.parse):
    if b"Subject: crashes" in raw:
        ctypes.string_at(0)
    while b"Subject: hangs" in raw:
        pass
    return parse(raw)
entries.parse = rereading.parse = parse
parse(b"")
cpu_limit.LIMITS = cpu_limit.LIMITS._replace(parsing_cpu_s=0.3)
"""


@pytest.fixture(autouse=True)
def _deadly_parser(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(DEADLY_PARSER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


@pytest.mark.parametrize(
    ("deadly", "cause"),
    [
        (mail("hangs", html="<p>Hi"), signal.SIGPROF),
        (mail("crashes", "word\n" * (LIMITS.large_mail_bytes // 4)), signal.SIGSEGV),
    ],
    ids=["small", "large"],
)
def test_sync_gets_past_it(desk, mailbox, caplog, deadly, cause):
    mailbox.deliver_many([mail("before"), deadly, mail("after")])
    desk.add(mailbox)
    desk.synced()
    assert sorted(desk.subjects()) == ["", "after", "before"]
    (stand_in,) = [row for row in desk.search() if not row.subject]
    assert "Only its source" in desk.ask(reads.GetEmail(stand_in.id)).warnings[0]
    unread = desk.ask(reads.GetEmail(stand_in.id, format="html", headers="raw"))
    assert not any([unread.body, unread.raw_headers, desk.ask(mail_page.ShowMail(stand_in.id)).html])
    assert desk.ask(reads.GetRawEmail(stand_in.id)).size == len(deadly)
    assert f"ended with status {-cause}" in caplog.text


def test_so_does_indexing_and_what_an_older_parser_read_stays(desk, monkeypatch):
    monkeypatch.setattr("helper.children.child._FIRST_BACKOFF_S", 0.01)
    with monkeypatch.context() as older:
        older.setattr("helper.store.intake.mails.VERSION", VERSION - 1)
        desk.load({"INBOX": [mail(subject, "walrus") for subject in ("crashes", "hangs", "harmless")]})
    desk.restart()
    wait_for(lambda: not any(copy.stale for copy in desk.mailroom.copies.values()))
    desk.synced()
    warned = {row.subject: bool(desk.ask(reads.GetEmail(row.id)).warnings) for row in desk.search("walrus")}
    assert warned == {"crashes": True, "hangs": True, "harmless": False}


TWO_TRIES_EACH = """
import os, sys
from pathlib import Path
from helper.api.frames import PERSON
from helper.api.setup import ImportMail
from helper.mailroom import Mailroom
from helper.operations.accounts.importing import import_mail
from helper.operations.context import Context
directory = Path(sys.argv[1])
def load(mailroom):
    import_mail(Context(mailroom, PERSON, lambda *_: None), ImportMail(str(directory / "maildir"), "Test"))
def rebuild(mailroom):
    mailroom.mend(*mailroom.copies.values())
def attempt(act):
    if not os.fork():
        act(mailroom := Mailroom(directory / "mail", directory / "maho.log"))
        with next(iter(mailroom.copies.values())).reading() as reader:
            os._exit(reader.state().messages)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
attempt(load), attempt(load)
next(directory.glob("mail/*/copy.db")).unlink()
attempt(rebuild), attempt(rebuild)
"""


def test_so_do_an_import_and_its_rebuild_at_the_second_try(tmp_path):
    write_maildir(tmp_path / "maildir", {"INBOX": [mail("before"), mail("crashes")]})
    endings = subprocess.check_output([sys.executable, "-c", TWO_TRIES_EACH, tmp_path], text=True)
    assert list(map(int, endings.split())) == [-signal.SIGSEGV, 2] * 2
