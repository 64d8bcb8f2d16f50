"""What a draft's bytes don't say: whose it is, how it was made, and whether a newer one replaced it."""

import sqlite3
from collections.abc import Iterable

import msgspec

from helper.message.compose.model import Recipe
from helper.store.binding import EACH, each


class Record(msgspec.Struct, frozen=True):
    # The agent that saved it.
    owner: str = ""
    # None where another mail program wrote the content.
    recipe: Recipe | None = None
    # The mail that it replies to.
    answers: int | None = None
    replaced: bool = False


def record_of(connection: sqlite3.Connection, mail: int) -> Record:
    sql = "SELECT owner, recipe, answers, replaced FROM drafts WHERE mail = ?"
    if row := connection.execute(sql, [mail]).fetchone():
        owner, recipe, answers, replaced = row
        return Record(owner, recipe and msgspec.msgpack.decode(recipe, type=Recipe), answers, bool(replaced))
    return Record()


def add(connection: sqlite3.Connection, mail: int, record: Record) -> None:
    connection.execute(
        "INSERT INTO drafts (mail, owner, recipe, answers) VALUES (?, ?, ?, ?)",
        [mail, record.owner, record.recipe and msgspec.msgpack.encode(record.recipe), record.answers],
    )


def retire(connection: sqlite3.Connection, mail: int, *, replaced: bool) -> None:
    """Forgets the text of a draft that was replaced or sent."""
    connection.execute(
        """INSERT INTO drafts (mail, owner, replaced) VALUES (?, '', ?)
        ON CONFLICT DO UPDATE SET recipe = NULL, replaced = excluded.replaced""",
        [mail, replaced],
    )


def saved_by_agents(connection: sqlite3.Connection, mails: Iterable[int]) -> set[int]:
    sql = f"SELECT mail FROM drafts WHERE owner != '' AND mail IN {EACH}"
    return {mail for (mail,) in connection.execute(sql, [each(mails)])}
