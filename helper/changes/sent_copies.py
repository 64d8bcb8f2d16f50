"""Some SMTP servers file their copy in Sent only after Maho has given up waiting and filed its own."""

from typing import Final

from helper.imap.session import Session
from helper.store import journal
from helper.store.tasks import Upload

_WATCHED_S: Final = 3_600


def remove_doubled_copies(session: Session) -> None:
    """Removes Maho's own copy, and only once the server's is seen beside it."""
    reader = session.writer.reader
    for row in journal.recent_sends(session.writer.work, _WATCHED_S):
        task = row.task
        if not isinstance(task, Upload) or row.outcome != "done" or (key := reader.key_of(task.mail)) is None:
            continue
        (ours,) = reader.mails([key])
        alike = [
            mail.key
            for mail in reader.mails(reader.thread(ours.thread))
            if reader.parsed(mail).message_id == task.message_id
        ]
        if len(session.places_in(task.folder, alike)) < 2:
            continue
        with session.holding(task.folder):
            session.survey(task.folder)
            held = session.open_for_changes(task.folder, alike)
            own = [place.uid for place, holder in held.items() if holder == key]
            if own and len(held) > 1:
                session.connection.delete([min(own)])
                session.survey(task.folder)
