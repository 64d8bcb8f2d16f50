"""One mailbox, and what has been built from it. Each thing is built once, when a part first needs it."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from benchmarks import corpus, file_cache, mailboxes, memory
from benchmarks.client import Bridge
from benchmarks.expecting import expect
from benchmarks.peers.local import Mu, mbsync
from benchmarks.questions import dates_of
from benchmarks.timing import Call, measure_all
from benchmarks.truth import Truth, holding
from bridge.protocol import Json
from tests.support.dovecot import Dovecot, Mailbox
from tests.support.maho import Maho
from tests.support.smtp import SmtpServer

# From here on the mail is one mbox, in which only Maho is timed.
HUGE = 250_000


def isolate(home: str) -> None:
    """From the person's own profiles and keyring. Queries name days, and the corpus's are in UTC."""
    os.environ.update(
        MAHO_HOME=f"{home}/maho", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring", TZ="UTC"
    )
    # The chart brings numpy, which users don't have. sqlite-utils loads it, and its threads then spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


class Stage(ExitStack):
    def __init__(self, dovecot: Dovecot, messages: int, seed: int) -> None:
        super().__init__()
        self.dovecot, self.messages, self.seed = dovecot, messages, seed
        self.scratch = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="maho-bench-")))

    def truth(self) -> Truth:
        """A fresh one, which draws the same questions again."""
        return Truth(self.messages, self.seed)

    @cached_property
    def mailbox(self) -> Mailbox:
        mailbox = self.dovecot.new_mailbox()
        fill = mailboxes.fill_mbox if self.messages >= HUGE else mailboxes.fill_maildir
        self.raw_bytes = fill(mailbox, self.messages)
        return mailbox

    def new_maho(self, name: str, mailbox: Mailbox, *options: str, url: str | None = None) -> Maho:
        """A profile with its gates open and this account added, not yet started."""
        maho: Maho = self.enter_context(Maho(f"{name}-{self.messages}"))
        maho.open_gates()
        maho.add(mailbox, *options, url=url)
        return maho

    @property
    def maho(self) -> Maho:
        """Running, with every mail searchable."""
        return self._synced[0]

    @property
    def first_sync(self) -> Json:
        return self._synced[1]

    @cached_property
    def _synced(self) -> tuple[Maho, Json]:
        smtp = self.enter_context(SmtpServer(self.mailbox))
        maho = self.new_maho("main", self.mailbox, "--smtp", smtp.url)
        return maho, self.sync(maho)

    def bridge(self) -> Bridge:
        return Bridge(self.maho)

    def sync_unread(self) -> float:
        """Seconds for a first sync that serves no reads, as the peers' serve none."""
        with self.new_maho("unread", self.mailbox) as maho:
            file_cache.warm(self.mailbox.maildir)
            started = time.perf_counter()
            maho.start()
            with Bridge(maho) as bridge:
                list(_while_syncing(bridge))
                elapsed = time.perf_counter() - started
                self._expect_all(bridge.account())
        shutil.rmtree(maho.profile.mail_directory)
        os.sync()
        return round(elapsed, 2)

    def sync(self, maho: Maho) -> Json:
        """Starts it and waits for its first sync, reading all the while."""
        truth = Truth(self.messages, self.seed + 1)  # Or Maho alone would have met the timed words before.
        truth.words()  # Reads the corpus, before the clock starts.
        file_cache.warm(self.mailbox.maildir)
        started = time.perf_counter()
        maho.start()
        with Bridge(maho) as bridge, memory.peaks(maho) as megabytes:
            moments = _while_syncing(bridge)
            reads = measure_all(call for _ in moments for call in _reads_while_syncing(bridge, truth.words()))
            list(moments)  # A failed read doesn't end the sync.
            elapsed = time.perf_counter() - started
            account = bridge.account()
        self._expect_all(account)
        stored = sum(file.stat().st_size for file in maho.profile.mail_directory.rglob("*") if file.is_file())
        return {
            "seconds": round(elapsed, 2),
            "reads": reads,
            "megabytes": megabytes,
            "raw megabytes": self.raw_bytes // 10**6,
            "store ratio": round(stored / self.raw_bytes, 3),
        }

    def _expect_all(self, account: Json) -> None:
        expect((account["state"], account["messages"]) == ("ok", self.messages), account)

    @cached_property
    def mu(self) -> Mu:
        mbsync(self.mailbox, self.scratch / "maildir", self.messages, fsync=False)
        return Mu(self.scratch, self.scratch / "maildir")


def _while_syncing(bridge: Bridge) -> Iterator[None]:
    """Yields ten times a second, once there is mail."""
    while (account := bridge.account())["state"] == "syncing":
        if account["messages"]:
            yield
        time.sleep(0.1)


def _reads_while_syncing(bridge: Bridge, word: str) -> Iterator[Call]:
    """Which mail has come so far isn't known, so only what is returned is checked."""
    match = holding(word)

    def check_matches(page: Json) -> None:
        expect(all(match.may(corpus.position_of(d)) for d in dates_of(page)), "a mail that doesn't match")

    yield Call(partial(bridge.call, "mail_list_emails"), lambda page: expect(page["emails"], "no mail"))
    yield Call(partial(bridge.call, "mail_search_emails", query=word), check_matches)
