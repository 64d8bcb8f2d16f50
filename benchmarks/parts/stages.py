"""Where a first sync's processor time goes. Its stages run one after another here, in one thread."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

import psutil

from benchmarks import file_cache
from benchmarks.stage import Stage
from benchmarks.tables import BySize, number, table
from bridge.protocol import Json
from helper.accounts.account import Account, Server
from helper.api.setup import Secret
from helper.imap.commands import uid_set
from helper.imap.connection import Connection
from helper.imap.survey import Survey
from helper.message.content import shown_parts
from helper.message.mime import read_tree
from helper.message.model import ParsedMail
from helper.message.parse import parse
from helper.store import listings
from helper.store.copy import Copy
from helper.store.folders import save_folders
from helper.store.intake.entries import Entry, EntryMaker
from helper.store.intake.entry_processes import joined
from helper.store.intake.mails import add_mails, in_batches
from helper.store.records import Listed, Place
from helper.store.writer import Writer


@dataclass
class Clock:
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    @contextmanager
    def stage(self, name: str, now: Callable[[], float] = time.thread_time) -> Iterator[None]:
        started = now()
        yield
        self.seconds[name] += now() - started


def measure(stage: Stage) -> Json:
    mailbox, clock = stage.mailbox, Clock()
    account = Account(
        id="stages",
        name="Stages",
        email=mailbox.email,
        user=mailbox.email,
        imap=Server.parse(mailbox.url, "imap"),
        ca_file=str(mailbox.ca_file),
    )
    copy = Copy(account, stage.scratch, lambda: None, print)
    copy.create()
    file_cache.warm(mailbox.maildir)
    with (
        closing(Connection(account, Secret(mailbox.password))) as connection,
        copy.writing() as writer,
        clock.stage("Dovecot, with its side of TLS", _dovecot_time),
        clock.stage("Index the words, and commit", _other_threads_time),
    ):
        _sync(connection, writer, clock)
    return {name: round(seconds * 1e6 / stage.messages) for name, seconds in clock.seconds.items()}


def report(by_size: BySize) -> str:
    names = next(iter(by_size.values()))
    rows = [[name, *(number(result[name]) for result in by_size.values())] for name in names]
    rows.append(["All of these", *(number(sum(result.values())) for result in by_size.values())])
    return table(["Processor µs a mail", *(f"{size:,}" for size in by_size)], rows)


def _sync(connection: Connection, writer: Writer, clock: Clock) -> None:
    save_folders(writer, connection.folders.list_all())
    inbox, maker = writer.reader.folders()[0], EntryMaker(writer.account)
    with clock.stage("List the folder"):
        survey = Survey(connection, writer, inbox)
        survey.run()
    where = (inbox.id, survey.selected.uidvalidity)
    missing = listings.missing(writer.reader, *where, limit=survey.selected.exists)
    for entries in joined(_entries(connection, maker, missing, clock)):
        with clock.stage("Store mail, threads and counts"):
            add_mails(writer, [(Place(*where, uid), entry) for uid, entry in entries])
        writer.settle()


def _entries(
    connection: Connection, maker: EntryMaker, missing: list[Listed], clock: Clock
) -> Iterator[list[tuple[int, Entry]]]:
    for batch in in_batches(missing, lambda mail: mail.size):
        with clock.stage("Download: TLS and IMAP"):
            uids = uid_set([mail.uid for mail in batch])
            mails = connection.fetch("UID", "FETCH", uids, "(UID INTERNALDATE BODY.PEEK[])")
            fetched = [(mail.uid, mail.body or b"", mail.received or 0) for mail in mails]
        parsed: dict[int, ParsedMail] = {}
        for name, is_html in (("Parse plain mail", False), ("Parse HTML mail", True)):
            alike = [(uid, raw) for uid, raw, _ in fetched if _is_html(raw) == is_html]
            with clock.stage(name):
                parsed |= {uid: parse(raw) for uid, raw in alike}
        with clock.stage("Hash, compress, fold words and write the row"):
            entries = [
                (uid, maker.entry(raw, parsed[uid], received, identity=raw)) for uid, raw, received in fetched
            ]
        yield entries


def _is_html(raw: bytes) -> bool:
    return any(part.type == "text/html" for part in shown_parts(read_tree(raw, [])))


def _other_threads_time() -> float:
    return time.process_time() - time.thread_time()


def _dovecot_time() -> float:
    seconds = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.name().startswith("imap"):
                seconds += sum(process.cpu_times()[:2])
    return seconds
