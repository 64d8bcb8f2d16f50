"""A new work.db, of all that can be read of a damaged one and what the copy still shows of the rest."""

import sqlite3
from contextlib import closing
from functools import partial
from typing import Any, Final

import msgspec
from more_itertools import chunked

from helper.api.flags import Role
from helper.api.writes import Sent
from helper.message.compose.model import Recipe
from helper.store import work
from helper.store.copy import Copy
from helper.store.database import connect
from helper.store.lookups import keys_in
from helper.store.reader import Reader
from helper.store.showing import show
from helper.store.upkeep import aside, replacing, salvage
from helper.store.work import journal, outbox, spare_journal
from helper.store.work.tasks import Task, Upload

_SHOWN_AT_A_TIME: Final = 1_000
# Each table's encoded column, and how to read it.
_ENCODED: Final = {
    "journal": ("task", msgspec.msgpack.Decoder(Task).decode),
    "drafts": ("recipe", msgspec.msgpack.Decoder(Recipe).decode),
    "outbox": ("result", msgspec.json.Decoder(Sent).decode),
}
_LOSSES: Final = {
    "journal": "Pending changes were restored, but check the very latest. Earlier ones can't be undone.",
    "drafts": "Drafts keep their text, but an agent needs read access to use one from before.",
    "outbox": "Drafts from before can't be sent, as they may have been already: check Sent, and save anew.",
}
_NO_SPARE: Final = "Drafts, flags and moves that the server hadn't got yet may be lost: check the latest."


def rebuild_work(copy: Copy) -> None:
    """Nothing else may have the file open."""
    file = copy.work.door.file
    replacement = replacing.begin_replacement(file, work.migrations)
    with salvage.wreck(file) as wreck, closing(connect(replacement, durable=True)) as new, new:
        new.execute("BEGIN")
        holed = [table for table in _ENCODED if not _copy_rows(wreck, new, table)]
        with copy.reading() as reader:
            spare_journal.restore(reader, new)
            if "journal" in holed and copy.account.imap:
                _hold_again(reader, new)
            if "outbox" in holed:
                _bar_sending(reader, new)
        # A try may be among what was lost. A task that has had one looks at the server before it acts.
        new.execute("UPDATE journal SET tried = 1")
    losses = _LOSSES | {"journal": _NO_SPARE} if copy.door.fault else _LOSSES
    lost = " ".join(losses[table] for table in holed)
    loss = lost and f"The record of this account's unfinished work was damaged on the disk. {lost}"
    replacing.put_in_place(file, aside.make_folder(copy, aside.WORK, loss))


def show_afresh(copy: Copy) -> None:
    """The copy may still show changes whose tasks were lost."""
    with copy.writing() as writer:
        for keys in chunked(writer.reader.column("SELECT key FROM mails", ()), _SHOWN_AT_A_TIME):
            with writer.transaction():
                show(writer, keys)


def _copy_rows(wreck: sqlite3.Connection, new: sqlite3.Connection, table: str) -> bool:
    """Returns whether that was all of them."""
    column, decode = _ENCODED[table]

    def insert(row: dict[str, Any]) -> bool:
        if row[column] is not None:
            decode(row[column])
        marks = ", ".join("?" * len(row))
        return bool(new.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()]))

    copied = [row and salvage.readable(partial(insert, row)) for row in salvage.rows(wreck, table)]
    return all(copied)


def _hold_again(reader: Reader, new: sqlite3.Connection) -> None:
    """A draft or a sent mail that no server has yet has no place. An older copy had no spare to say so."""
    pending = {mail for (mail,) in new.execute("SELECT mail FROM journal WHERE raw NOTNULL")}
    keys = _keys_with_role(reader, Role.DRAFTS, Role.SENT)
    placeless = set(keys) - {key for _, key, _ in reader.placed(keys)}
    for mail in reader.mails(sorted(placeless)):
        if mail.id not in pending:
            upload = Upload(mail.id, mail.folder, mail.flags, reader.parsed(mail).message_id)
            journal.append(new, f"recovered:{mail.id}", [upload], reader.raw(mail))


def _bar_sending(reader: Reader, new: sqlite3.Connection) -> None:
    """Any draft that there is might be one whose send was lost."""
    drafts = {mail.id for mail in reader.mails(_keys_with_role(reader, Role.DRAFTS))}
    drafts.update(mail for (mail,) in new.execute("SELECT mail FROM drafts"))
    outbox.bar(new, drafts)


def _keys_with_role(reader: Reader, *roles: Role) -> list[int]:
    return [
        key
        for folder in reader.folders()
        if folder.role in roles
        for key in keys_in(reader, folder.id, folder.messages)
    ]
