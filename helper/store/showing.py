"""Derives what is shown of a mail (its folders, flags and labels) from its places."""

from collections import defaultdict
from collections.abc import Collection

from helper.api.flags import Flag, Role
from helper.store.database import EACH, each
from helper.store.reader import Reader
from helper.store.records import Visibility

# Plain integers: arithmetic on an IntFlag costs a microsecond, several times a mail.
_UNREAD, _DRAFT, _DELETED = Flag.UNREAD.value, Flag.DRAFT.value, Flag.DELETED.value


def show(reader: Reader, keys: Collection[int]) -> None:
    if not keys:
        return
    connection, wanted = reader.connection, [each(keys)]
    folders = {folder.id: folder for folder in reader.folders()}
    rank = {folder: position for position, folder in enumerate(folders)}
    folders_of: dict[int, set[int]] = defaultdict(set)
    flags_of: dict[int, int] = defaultdict(int)
    labels = []
    for key, folder, flags, keywords in connection.execute(
        f"SELECT key, folder, flags, keywords FROM places WHERE key IN {EACH} AND NOT flags & {_DELETED}",
        wanted,
    ):
        folders_of[key].add(folder)
        flags_of[key] |= flags | (_DRAFT if folders[folder].role == Role.DRAFTS else 0)
        labels += [(key, keyword) for keyword in keywords.split()]

    mails = []
    for key, homes in folders_of.items():
        main = folders[min(homes, key=rank.__getitem__)]
        mails.append((main.id, flags_of[key], int(Visibility.JUNK if main.junk else Visibility.NORMAL), key))
    connection.executemany("UPDATE mails SET folder = ?, flags = ?, visibility = ? WHERE key = ?", mails)
    connection.execute(
        f"UPDATE mails SET visibility = {Visibility.GONE} WHERE key IN {EACH}",
        [each(set(keys) - folders_of.keys())],
    )
    connection.execute(f"DELETE FROM shown WHERE key IN {EACH}", wanted)
    connection.executemany(
        "INSERT INTO shown VALUES (?, ?, ?)",
        [(key, folder, flags_of[key] & _UNREAD) for key, homes in folders_of.items() for folder in homes],
    )
    connection.execute(f"DELETE FROM labels WHERE key IN {EACH}", wanted)
    connection.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?)", labels)
