"""Deleting a draft that was replaced or sent: the only mail that Maho deletes for good."""

from helper.api.flags import Role
from helper.changes.held import open_for_changes
from helper.changes.moves import Route, move
from helper.imap.session import Session
from helper.store import listings
from helper.store.work.tasks import Expunge


def expunge(session: Session, task: Expunge, *, again: bool) -> None:
    folder = task.folder
    keys = list(session.writer.reader.keys_of([task.mail]).values())
    if trash := _trash_to_pass_through(session, folder, keys):
        if again:
            session.download_latest(trash)
        move(session, Route(folder, trash, keeps_source=False), keys)
        folder = folder if session.places_in(folder, keys) else trash
    with session.holding(folder):
        if held := open_for_changes(session, folder, keys):
            session.connection.delete([place.uid for place in held])
        session.survey(folder)


def _trash_to_pass_through(session: Session, drafts: int, keys: list[int]) -> int | None:
    """Outside Trash, Gmail takes deleting for archiving."""
    if not session.connection.dialect.folders_are_labels:
        return None
    by_role = {folder.role: folder.id for folder in session.writer.reader.folders()}
    if sent := by_role.get(Role.SENT):
        # Should it take a draft and the sent mail for one, only the Drafts label may go.
        session.survey(drafts)
        session.survey(sent)
        if listings.shares_server_id(session.writer.reader, keys, sent):
            return None
    return by_role.get(Role.TRASH)
