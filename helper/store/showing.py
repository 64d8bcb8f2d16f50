"""Derives what is shown of a mail: what the server says of its places, plus the journal's pending tasks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from helper.api.flags import Flag, Role
from helper.store.binding import EACH, each
from helper.store.records import Folder, FolderKind, Visibility
from helper.store.work import journal
from helper.store.work.tasks import Change, Expunge, MakeFolder, Task, Upload
from helper.store.writer import Writer

# Plain integers: arithmetic on an IntFlag costs a microsecond, several times a mail.
_UNREAD, _DRAFT, _DELETED = Flag.UNREAD.value, Flag.DRAFT.value, Flag.DELETED.value


@dataclass(slots=True)
class Shown:
    folders: set[int] = field(default_factory=set)
    flags: int = 0
    labels: list[str] = field(default_factory=list)

    def add_place(self, folder: int, flags: int, keywords: str) -> None:
        self.folders.add(folder)
        self.flags |= flags
        self.labels += keywords.split()

    def apply(self, task: Task) -> None:
        match task:
            case Change():
                self.flags = self.flags & ~task.clear_flags | task.set_flags
                replaced = {label.lower() for label in (*task.remove_labels, *task.add_labels)}
                self.labels = [*(old for old in self.labels if old.lower() not in replaced), *task.add_labels]
                if task.destination is not None:
                    self.folders = self.folders - {None if task.keeps_source else task.source} | {
                        task.destination
                    }
            case Upload():
                self.folders.add(task.folder)
                self.flags = task.flags
            case Expunge():
                self.folders.discard(task.folder)


def show(writer: Writer, keys: Collection[int]) -> None:
    """Within a transaction."""
    if not keys:
        return
    connection, wanted = writer.reader.connection, [each(keys)]
    folders = {folder.id: folder for folder in writer.reader.folders()}
    rank = {folder: position for position, folder in enumerate(folders)}
    drafts = {folder.id for folder in folders.values() if folder.role == Role.DRAFTS}
    junk = {folder.id for folder in folders.values() if folder.junk}

    shown: dict[int, Shown] = defaultdict(Shown)
    for key, folder, flags, keywords in connection.execute(
        f"""SELECT key, folder, flags, keywords FROM places WHERE key IN {EACH} AND NOT flags & {_DELETED}
        ORDER BY folder IN {EACH}""",
        [*wanted, each(junk)],
    ):
        # A copy in Spam or Trash has no say in the flags of one elsewhere.
        outranked = folder in junk and not shown[key].folders <= junk
        shown[key].add_place(folder, 0 if outranked else flags, "" if outranked else keywords)
    labels = {folder.id: folder.label for folder in folders.values() if folder.label}
    repeating = {folder.id for folder in folders.values() if folder.kind and not folder.junk}
    _overlay_pending(writer, keys, shown, folders)

    # Most mails are alike in these, and a statement for each kind is much quicker than one for each mail.
    by_state: dict[tuple[int, int], list[int]] = defaultdict(list)
    by_folder: dict[tuple[int, int], list[int]] = defaultdict(list)
    for key, mail in shown.items():
        mail.folders &= folders.keys()
        if repeating:
            # Labels and All Mail don't show what is in Spam or Trash.
            mail.folders -= repeating if mail.folders & junk else set()
            mail.labels += [labels[folder] for folder in mail.folders & labels.keys()]
        if mail.folders:
            flags = mail.flags if drafts.isdisjoint(mail.folders) else mail.flags | _DRAFT
            by_state[min(mail.folders, key=rank.__getitem__), flags].append(key)
            for folder in mail.folders:
                by_folder[folder, flags & _UNREAD].append(key)
    connection.executemany(
        f"UPDATE mails SET folder = ?, flags = ?, visibility = ? WHERE key IN {EACH}",
        [
            (main, flags, Visibility.JUNK if main in junk else Visibility.NORMAL, each(alike))
            for (main, flags), alike in by_state.items()
        ],
    )
    gone = set(keys).difference(*by_state.values())
    connection.execute(f"UPDATE mails SET visibility = {Visibility.GONE} WHERE key IN {EACH}", [each(gone)])
    connection.execute(f"DELETE FROM shown WHERE key IN {EACH}", wanted)
    connection.executemany(
        "INSERT INTO shown SELECT value, ?, ? FROM json_each(?)",
        [(folder, unread, each(alike)) for (folder, unread), alike in by_folder.items()],
    )
    connection.execute(f"DELETE FROM labels WHERE key IN {EACH}", wanted)
    connection.executemany(
        "INSERT OR IGNORE INTO labels VALUES (?, ?)",
        [(key, label) for key, mail in shown.items() for label in mail.labels],
    )


def _overlay_pending(
    writer: Writer, keys: Collection[int], shown: dict[int, Shown], folders: dict[int, Folder]
) -> None:
    tasks = [row.task for row in journal.pending(writer.work) if not isinstance(row.task, MakeFolder)]
    if not tasks:
        return
    sql = f"SELECT id, key, flags FROM mails WHERE key IN {EACH}"
    stored = {mail: rest for mail, *rest in writer.reader.connection.execute(sql, [each(keys)])}
    labels = {folder.label.lower(): folder.id for folder in folders.values() if folder.label}
    all_mail = {folder.id for folder in folders.values() if folder.kind == FolderKind.ALL}
    for task in tasks:
        if task.mail in stored:
            key, last_flags = stored[task.mail]
            # Halfway through a move, a mail has no place to take its flags from.
            mail = shown.setdefault(key, Shown(flags=last_flags))
            mail.apply(task)
            if isinstance(task, Expunge):
                mail.folders -= all_mail
            elif isinstance(task, Change):
                mail.folders -= {labels.get(label.lower()) for label in task.remove_labels}
                mail.folders |= {
                    labels[label.lower()] for label in task.add_labels if label.lower() in labels
                }
