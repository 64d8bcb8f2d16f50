"""Takes the journal to the server, in order. It may be killed between any two lines, and then starts over."""

import logging
import time
from itertools import groupby
from typing import Final

from helper.changes.drafts import expunge
from helper.changes.flags_and_moves import change_mails
from helper.changes.sent_copies import is_filed, left_the_last_to_us
from helper.imap import quirks
from helper.imap.link import Refused
from helper.imap.session import Session
from helper.store import places
from helper.store.records import Listed, Place
from helper.store.work import journal
from helper.store.work.journal import Row
from helper.store.work.refetching import deliverable
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import Change, Expunge, MakeFolder, Upload

log = logging.getLogger(__name__)

# How long an SMTP server is given to file its own copy in Sent.
_FILING_GRACE_S: Final = 1.5
_STUBBORN_TRIES: Final = 2


def deliver_journal(session: Session) -> None:
    rows = deliverable(session.writer)
    # Some servers drop the link at a mail that is too large for them, which must not hold up all else.
    if stubborn := {
        r.task.mail: r for r in rows if isinstance(r.task, Upload) and r.tries >= _STUBBORN_TRIES
    }:
        _deliver(session, [row for row in rows if row not in stubborn.values()], stubborn)
        rows = deliverable(session.writer)
    _deliver(session, rows, {})


def _deliver(session: Session, pending: list[Row], refused_uploads: dict[int, Row]) -> None:
    work = session.writer.work

    def together(row: Row) -> object:
        return row.batch if isinstance(row.task, Change) else row.serial

    for _, group in groupby(pending, together):
        rows = [row for row in group if not _must_wait(row, refused_uploads)]
        if not rows:
            continue
        row, task = rows[0], rows[0].task
        journal.count_try(work, rows)
        try:
            endings: list[tuple[Row, str | None]] = [(row, None)]
            match task:
                case Change():
                    endings = change_mails(session, rows)
                case MakeFolder():
                    session.ensure_folder(task.parts)
                case Upload():
                    _upload(session, row, task)
                case Expunge():
                    if upload := refused_uploads.get(task.mail):
                        session.download_latest(task.folder)  # It may have landed all the same.
                        endings.append((upload, "The draft was replaced or sent."))
                    expunge(session, task, again=bool(row.tries))
        except Refused as refusal:
            if isinstance(task, Upload):
                # These bytes exist nowhere else, so they stay pending, and on show, until it takes them.
                log.warning("The server of %s refused an upload", session.writer.account.id)
                refused_uploads[task.mail] = row
                journal.mark_refused(work, row, str(refusal))
                if row.reason is None:
                    session.pass_due.set()  # It is the pass that tells of a folder's trouble.
                continue
            endings = [(row, str(refusal)) for row in rows]
        journal.conclude(work, endings)
        reflect_journal(session.writer)
        if any(row.reason for row, _ in endings):
            session.pass_due.set()


def _must_wait(row: Row, refused_uploads: dict[int, Row]) -> bool:
    if isinstance(row.task, Change):
        return row.task.mail in refused_uploads
    # A draft leaves the server only once the one that replaces it is there. One that was sent leaves anyway.
    replacements = (upload for upload in refused_uploads.values() if upload.batch == row.batch)
    return not row.batch.startswith(journal.SEND_BATCH) and any(replacements)


def _upload(session: Session, row: Row, task: Upload) -> None:
    writer = session.writer
    name = session.ensure_folder(writer.reader.folder_parts(task.folder))
    key = writer.reader.key_of(task.mail)
    if (row.tries or task.unless_filed) and is_filed(session, task):
        return
    if task.unless_filed and not (row.tries or left_the_last_to_us(session)):
        time.sleep(_FILING_GRACE_S)
        if is_filed(session, task):
            return
    if task.unless_filed and quirks.files_sent_mail(writer.account):
        return
    raw = journal.raw_of(writer.work, row)
    assert raw
    with session.holding(task.folder):
        landed = session.connection.append(name, raw, task.flags)
        if landed and key:
            place = Place(task.folder, *landed)
            with writer.transaction():
                places.replace(writer, [], [(place, key, Listed(place.uid, task.flags, "", 0))])
        else:
            session.download_latest(task.folder)
