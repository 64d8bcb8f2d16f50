"""One copy of a mail that Maho made, though an SMTP server may file its own in Sent, and be late about it."""

from typing import Final

from helper.api.limits import LIMITS
from helper.changes.held import open_for_changes
from helper.imap.session import Session
from helper.store.lookups import mails_with_ids
from helper.store.work import journal
from helper.store.work.tasks import Upload

_WATCHED_S: Final = 3_600
_REMEMBERED_S: Final = LIMITS.activity_days * 86_400


def is_filed(session: Session, task: Upload) -> bool:
    """Whether the folder has the mail, in any form. Servers' own searches are too often late or cut short."""
    session.download_latest(task.folder)
    return bool(session.places_in(task.folder, _alike(session, task)))


def left_the_last_to_us(session: Session) -> bool:
    """Whether the last mail sent is in Sent only as Maho filed it. Then no other copy is awaited."""
    for row in reversed(journal.recent_sends(session.writer.work, _REMEMBERED_S)):
        if isinstance(task := row.task, Upload) and row.outcome == "done":
            filed = session.places_in(task.folder, _alike(session, task))
            return list(filed.values()) == [session.writer.reader.key_of(task.mail)]
    return False


def remove_doubled_copies(session: Session) -> None:
    """Removes Maho's own copy, and only once the server's is seen beside it."""
    reader = session.writer.reader
    for row in journal.recent_sends(session.writer.work, _WATCHED_S):
        task = row.task
        if not isinstance(task, Upload) or row.outcome != "done" or (key := reader.key_of(task.mail)) is None:
            continue
        alike = _alike(session, task)
        if len(session.places_in(task.folder, alike)) < 2:
            continue
        with session.holding(task.folder):
            session.survey(task.folder)
            held = open_for_changes(session, task.folder, alike)
            own = [place.uid for place, holder in held.items() if holder == key]
            if own and len(held) > 1:
                session.connection.delete([min(own)])
                session.survey(task.folder)


def _alike(session: Session, task: Upload) -> list[int]:
    """The mail, and any other with its Message-ID."""
    reader = session.writer.reader
    return [
        mail.key
        for ours in mails_with_ids(reader, [task.mail])
        for mail in reader.mails(reader.thread(ours.thread))
        if mail.key == ours.key or (task.message_id and reader.parsed(mail).message_id == task.message_id)
    ]
