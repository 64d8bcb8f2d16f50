"""Reading an account's copy."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any, Final

import msgspec
import zstandard

from helper.api.flags import Role
from helper.extraction.model import Extract
from helper.message.model import ParsedMail
from helper.store.binding import EACH, each
from helper.store.packing import mail_in, source_in
from helper.store.records import Folder, Listed, Place, StoredMail, Summary, SyncState, Trait

_summary: Final = msgspec.msgpack.Decoder(Summary).decode
_extracts: Final = msgspec.msgpack.Decoder(dict[str, Extract]).decode

_FOLDERS: Final = f"SELECT {', '.join(Folder.__struct_fields__)} FROM folders"
# The order in which folders are listed and synced, and in which one is chosen to stand for a mail.
_ROLE_ORDER: Final = (Role.INBOX, Role.SENT, Role.DRAFTS, None, Role.ARCHIVE, Role.SPAM, Role.TRASH)


class Reader:
    """For one thread at a time."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._decompress = zstandard.ZstdDecompressor().decompress

    def state(self) -> SyncState:
        row = self.connection.execute(
            """SELECT caught_up, error, needs_sign_in, last_sync, added, messages, unread, unfinished,
                backlog, (SELECT coalesce(sum(missing), 0) FROM folders), (SELECT max(error) FROM folders),
                notice
            FROM state"""
        ).fetchone()
        return SyncState(*row)

    def folders(self) -> list[Folder]:
        return _in_order(self.connection.execute(_FOLDERS))

    def homes(self, key: int) -> list[Folder]:
        """The folders that show a mail. An account may have hundreds of others."""
        sql = f"{_FOLDERS} WHERE id IN (SELECT folder FROM shown WHERE key = ?)"
        return _in_order(self.connection.execute(sql, [key]))

    def own_folders(self) -> set[int]:
        """Those whose mail the person wrote."""
        return set(self.column("SELECT id FROM folders WHERE role IN (?, ?)", (Role.SENT, Role.DRAFTS)))

    def folder(self, folder: int) -> Folder | None:
        row = self.connection.execute(f"{_FOLDERS} WHERE id = ?", [folder]).fetchone()
        return Folder(*row) if row else None

    def newest_in(self, folder: int, *, unread: bool, before: int, limit: int) -> list[int]:
        return self.keys(
            f"""SELECT key FROM shown WHERE folder = ? AND key < ? {"AND unread" * unread}
            ORDER BY key DESC LIMIT ?""",
            (folder, before, limit),
        )

    def key_of(self, mail_id: int) -> int | None:
        return next(iter(self.column("SELECT key FROM mails WHERE id = ?", [mail_id])), None)

    def keys_of(self, mail_ids: Iterable[int]) -> dict[int, int]:
        return dict(
            self.connection.execute(f"SELECT id, key FROM mails WHERE id IN {EACH}", [each(mail_ids)])
        )

    def folder_parts(self, folder: int | None) -> tuple[str, ...]:
        row = self.connection.execute("SELECT parent, name FROM folders WHERE id = ?", [folder]).fetchone()
        return (*self.folder_parts(row[0]), row[1]) if row else ()

    def mails(self, keys: Sequence[int]) -> list[StoredMail]:
        """In the order of `keys`."""
        rows = self.connection.execute(
            """SELECT m.key, m.id, thread, folder, flags, traits, received, content, sender, summary
            FROM json_each(?) AS wanted
            CROSS JOIN mails AS m ON m.key = wanted.value CROSS JOIN contents ON number = content""",
            [each(keys)],
        )
        return [StoredMail(*row[:-1], _summary(row[-1])) for row in rows]  # type: ignore[call-arg]

    def parsed(self, mail: StoredMail) -> ParsedMail:
        return mail_in(self._content("parsed", mail.content))

    def raw(self, mail: StoredMail) -> bytes:
        return self.source(mail.content)

    def source(self, content: int) -> bytes:
        return self._content("raw", content) or source_in(self._content("parsed", content))

    def extracts(self, mail: StoredMail) -> dict[str, Extract]:
        """By attachment id, for those that indexing has read."""
        packed = self._extracted("texts", mail)
        return _extracts(self._decompress(packed)) if packed else {}

    def attachment_warnings(self, mail: StoredMail) -> list[str]:
        packed = self._extracted("warnings", mail)
        return msgspec.msgpack.decode(packed, type=list[str]) if packed else []

    def labels_of(self, key: int) -> list[str]:
        return [
            label for (label,) in self.connection.execute("SELECT label FROM labels WHERE key = ?", [key])
        ]

    def has_label(self, label: str) -> bool:
        return bool(self.column("SELECT 1 FROM labels WHERE label = ? LIMIT 1", [label]))

    def has_list(self, list_id: str) -> bool:
        return bool(self.column("SELECT 1 FROM mails WHERE list_id != '' AND list_id = ? LIMIT 1", [list_id]))

    def thread(self, link: int) -> list[int]:
        """Oldest first."""
        return self.column(
            """SELECT key FROM mails WHERE thread = (SELECT thread FROM links WHERE link = ?)
            AND visibility > 0 ORDER BY key""",
            [link],
        )

    def downloads(self) -> int:
        """The number of the last mail to be stored. It never goes down."""
        return self.column("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'contents'", ())[0]

    def placed(self, keys: Iterable[int]) -> list[tuple[Place, int, Listed]]:
        """Each place of these mails, with the mail's key and what the server says of it there."""
        rows = self.connection.execute(
            f"""SELECT key, folder, uidvalidity, uid, flags, keywords, size, server_id FROM places
            WHERE key IN {EACH}""",
            [each(keys)],
        )
        return [(Place(*row[1:4]), row[0], Listed(*row[3:])) for row in rows]

    def unfinished(self) -> list[int]:
        return self.column(f"SELECT key FROM mails WHERE traits & {Trait.UNFINISHED} ORDER BY key DESC", ())

    def column(self, sql: str, parameters: Sequence[object]) -> list[int]:
        return [value for (value,) in self.connection.execute(sql, parameters)]

    def keys(self, select: str, parameters: Sequence[object] | Mapping[str, object]) -> list[int]:
        """Its column `key`, newest first. As one value: threads queue for the interpreter at each row."""
        (keys,) = self.connection.execute(
            f"SELECT json_group_array(key) FROM ({select})", parameters
        ).fetchone()
        return sorted(msgspec.json.decode(keys), reverse=True)

    def _extracted(self, column: str, mail: StoredMail) -> bytes:
        rows = self.connection.execute(f"SELECT {column} FROM extracts WHERE content = ?", [mail.content])
        return b"".join(value for (value,) in rows)

    def _content(self, column: str, content: int) -> bytes:
        sql = f"SELECT {column} FROM contents WHERE number = ?"
        (frame,) = self.connection.execute(sql, [content]).fetchone()
        return self._decompress(frame) if frame else b""


def _in_order(rows: Iterable[tuple[Any, ...]]) -> list[Folder]:
    return sorted(starmap(Folder, rows), key=lambda f: (f.junk, f.kind, _ROLE_ORDER.index(f.role), f.path))
