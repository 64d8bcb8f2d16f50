"""Labels where they are folders: a mail is copied there to add one, and deleted there to remove it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Final

from helper.api.errors import quoted
from helper.changes.held import open_for_changes
from helper.changes.moves import GONE, Route, move
from helper.imap.link import Refused
from helper.imap.session import Session
from helper.store import places
from helper.store.records import Folder, FolderKind
from helper.store.work.tasks import Change

_IN_JUNK: Final = "Mail in Spam or Trash takes no labels. Move it out first."
_NO_ALL_MAIL: Final = (
    "With All Mail hidden from IMAP, Gmail may delete a mail that loses its last label. Turn on"
    " 'Show in IMAP' for All Mail, under Labels in Gmail's settings."
)


def change_labels(session: Session, changes: Mapping[int, Change], root: tuple[str, ...]) -> dict[int, str]:
    """Why it failed, for each mail that did."""
    wanted: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for key, change in changes.items():
        for label in (*change.add_labels, *change.remove_labels):
            wanted[label, label in change.add_labels].append(key)
    failures: dict[int, str] = {}
    for (label, adding), keys in wanted.items():
        try:
            failures |= _add(session, label, keys, root) if adding else _remove(session, label, keys)
        except Refused as refusal:
            failures |= dict.fromkeys(keys, str(refusal))
    return failures


def _add(session: Session, label: str, keys: list[int], root: tuple[str, ...]) -> dict[int, str]:
    if not _folder_of(session, label):
        session.ensure_folder((*root, *label.split("/")))
    if not (folder := _folder_of(session, label)):
        raise Refused(f"{quoted(label)} is one of the server's own folders, not a label.")
    # Copying a mail out of Trash would restore it.
    ordinary = {home.id: home for home in session.writer.reader.folders() if not home.junk}
    placed = session.writer.reader.placed(keys)
    sources: dict[int, int] = {}
    for place, key, _ in placed:
        # It may have left any other folder since the copy last looked.
        if (home := ordinary.get(place.folder)) and (key not in sources or home.kind == FolderKind.ALL):
            sources[key] = home.id
    failures = dict.fromkeys(keys, GONE) | {key: _IN_JUNK for _, key, _ in placed}
    failures = {key: reason for key, reason in failures.items() if key not in sources}
    for source in set(sources.values()) - {folder.id}:
        alike = [key for key in sources if sources[key] == source]
        failures |= move(session, Route(source, folder.id, keeps_source=True), alike)
    return failures


def _remove(session: Session, label: str, keys: list[int]) -> dict[int, str]:
    if not (folder := _folder_of(session, label)):
        return {}
    kinds = {folder.kind for folder in session.writer.reader.folders()}
    if folder.kind == FolderKind.LABEL and FolderKind.ALL not in kinds:
        raise Refused(_NO_ALL_MAIL)
    with session.holding(folder.id):
        session.survey(folder.id)
        held = open_for_changes(session, folder.id, keys)
        session.connection.delete([place.uid for place in held])
        with session.writer.transaction():
            places.replace(session.writer, list(held), [])
    return {}


def _folder_of(session: Session, label: str) -> Folder | None:
    folders = session.writer.reader.folders()
    return next((f for f in folders if f.server_name and f.label.lower() == label.lower()), None)
