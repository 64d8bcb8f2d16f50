"""The journal while a rebuilt copy is being downloaded again: mail that isn't here yet isn't gone."""

from helper.store.reader import Reader
from helper.store.upkeep import aside
from helper.store.work import journal
from helper.store.work.journal import Row
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import Change, Expunge, MakeFolder, Upload
from helper.store.writer import Writer


def deliverable(writer: Writer) -> list[Row]:
    """What is pending, less the tasks that wait for their mail."""
    rows = journal.pending(writer.work)
    if not aside.is_rebuilding(writer.work.door.file.parent):
        return rows
    folders = {folder.id for folder in writer.reader.folders()}
    # A mail's first task decides, as the later ones start from where that leaves it.
    ready: dict[int, bool] = {}
    for row in rows:
        if not isinstance(row.task, MakeFolder) and row.task.mail not in ready:
            ready[row.task.mail] = _can_begin(writer.reader, row.task, folders)
    return [row for row in rows if isinstance(row.task, MakeFolder) or ready[row.task.mail]]


def end_refetching(writer: Writer) -> bool:
    """After a whole pass. Returns whether the copy was being rebuilt, so tasks may be waiting."""
    directory = writer.work.door.file.parent
    if not aside.is_rebuilding(directory):
        return False
    if writer.reader.state().folder_error and deliverable(writer) != journal.pending(writer.work):
        return True  # Their mail may be in the folder that failed.
    reflect_journal(writer)  # Held drafts have their folder by now.
    aside.end_rebuilding(directory)
    return True


def _can_begin(reader: Reader, task: Change | Upload | Expunge, folders: set[int]) -> bool:
    homes = {place.folder for place, _, _ in reader.placed(reader.keys_of([task.mail]).values())}
    match task:
        case Upload():
            return task.folder in folders
        case Expunge():
            return task.folder in homes
        case Change():
            return bool(homes) and task.source in (None, *homes) and task.destination in (None, *folders)
