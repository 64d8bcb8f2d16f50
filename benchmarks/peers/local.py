"""The usual way to a searchable local copy: mbsync downloads, then mu or notmuch indexes."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from benchmarks import corpus, file_cache
from benchmarks.expecting import expect
from benchmarks.peers import PEERS, environment
from benchmarks.questions import Program
from benchmarks.timing import seconds
from benchmarks.truth import PAGE
from tests.support.dovecot import Mailbox


def mbsync(mailbox: Mailbox, maildir: Path, messages: int, *, fsync: bool) -> float:
    """Seconds to download everything."""
    maildir.mkdir()
    config = maildir.with_suffix(".rc")
    config.write_text(f"""\
FSync {"yes" if fsync else "no"}

IMAPStore far
Host localhost
Port {mailbox.server.port}
User {mailbox.email}
Pass "{mailbox.password}"
SSLType IMAPS
CertificateFile {mailbox.ca_file}

MaildirStore near
Path {maildir}/
Inbox {maildir}/INBOX
SubFolders Verbatim

Channel all
Far :far:
Near :near:
Patterns *
Create Near
Sync Pull
SyncState *
""")
    file_cache.warm(mailbox.maildir)
    elapsed = seconds(partial(_run, environment(maildir.parent), "mbsync", "-q", "--config", config, "--all"))
    expect(sum(1 for _ in maildir.glob("*/*/*")) == messages, "mbsync left mail out")
    os.sync()  # Or whoever is timed next would share the disk with it.
    return elapsed


class Mu(Program):
    name = "mu"

    def __init__(self, scratch: Path, maildir: Path) -> None:
        self.files = scratch / "mu"
        self._run = partial(_run, environment(self.files), "mu")
        self.index_s = seconds(partial(self._index, maildir))

    def _index(self, maildir: Path) -> None:
        self._run("init", f"--maildir={maildir}")
        self._run("index", "--quiet")

    def newest(self) -> str:
        return self.with_word("")

    def with_word(self, word: str) -> str:
        return self._run("find", "--sortfield=date", "--reverse", f"--maxnum={PAGE}", "--format=json", word)

    def from_sender(self, address: str) -> str:
        return self.with_word(f"from:{address}")

    def dates(self, answer: str) -> list[datetime]:
        # As Emacs has it: the high and low 16 bits of the seconds.
        halves = re.findall(r'":date":\s*\[(\d+), ?(\d+)', answer)
        return [datetime.fromtimestamp(int(high) << 16 | int(low), UTC) for high, low in halves]


class Notmuch(Program):
    """Its index takes minutes to build and isn't timed, so it is kept from run to run."""

    name = "notmuch"
    lists_threads = True

    def __init__(self, scratch: Path, maildir: Path, messages: int) -> None:
        digest = hashlib.sha256(b"".join(corpus.one_pass())).hexdigest()[:8]
        index, home = PEERS / f"notmuch-{messages}-{digest}", scratch / "notmuch"
        self.files = index
        self._run = partial(_run, environment(home), "notmuch")
        settings = f"[database]\npath={index}\nmail_root={maildir / 'cur'}\n"
        (home / ".notmuch-config").write_text(settings)
        if not (index / "complete").exists():
            shutil.rmtree(index, ignore_errors=True)
            index.mkdir()
            self._run("new", "--quiet")
            (index / "complete").touch()
            os.sync()

    def newest(self) -> str:
        return self._search("*")

    def with_word(self, word: str) -> str:
        return self._search(word.capitalize())  # A capital turns stemming off, as it is in the others.

    def from_sender(self, address: str) -> str:
        return self._search(f"from:{address}")

    def dates(self, answer: str) -> list[datetime]:
        return [datetime.fromtimestamp(thread["timestamp"], UTC) for thread in json.loads(answer)]

    def _search(self, query: str) -> str:
        return self._run("search", f"--limit={PAGE}", "--format=json", query)


def _run(variables: dict[str, str], *command: str | Path) -> str:
    return subprocess.run(command, env=variables, check=True, capture_output=True, errors="replace").stdout
