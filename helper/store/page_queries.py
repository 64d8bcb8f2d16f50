"""What only the Mail page asks of an account's databases."""

import sqlite3
from collections.abc import Iterable

import msgspec

from helper.store.database import EACH, each
from helper.store.reader import Reader


def keys_in(reader: Reader, folder: int, limit: int) -> list[int]:
    """Newest first. They come as one value, so that a large folder doesn't hold the interpreter's lock."""
    sql = (
        "SELECT json_group_array(key) FROM (SELECT key FROM shown WHERE folder = ? ORDER BY key DESC LIMIT ?)"
    )
    return msgspec.json.decode(reader.connection.execute(sql, [folder, limit]).fetchone()[0], type=list[int])


def ids_of(reader: Reader, keys: Iterable[int]) -> list[int]:
    return reader.column(f"SELECT id FROM mails WHERE key IN {EACH}", [each(keys)])


def thread_sizes(reader: Reader, threads: Iterable[int]) -> dict[int, int]:
    sql = f"SELECT thread, count(*) FROM mails WHERE thread IN {EACH} AND visibility > 0 GROUP BY thread"
    return dict(reader.connection.execute(sql, [each(threads)]))


def saved_by_agents(work: sqlite3.Connection, mails: Iterable[int]) -> set[int]:
    sql = f"SELECT mail FROM drafts WHERE owner != '' AND mail IN {EACH}"
    return {mail for (mail,) in work.execute(sql, [each(mails)])}


def tried_to_send(work: sqlite3.Connection, mails: Iterable[int]) -> list[int]:
    return [mail for (mail,) in work.execute(f"SELECT mail FROM outbox WHERE mail IN {EACH}", [each(mails)])]
