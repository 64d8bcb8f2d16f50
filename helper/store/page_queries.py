"""What only the Mail page asks of an account's databases."""

import sqlite3
from collections.abc import Iterable

from helper.store.database import EACH, each
from helper.store.reader import Reader
from helper.store.records import END_OF_TIME


def keys_in(reader: Reader, folder: int, limit: int) -> list[int]:
    return reader.newest_in(folder, unread=False, before=END_OF_TIME, limit=limit)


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
