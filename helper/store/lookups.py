"""Looking up many mails at once."""

from collections.abc import Iterable

from helper.store.binding import EACH, each
from helper.store.reader import Reader
from helper.store.records import END_OF_TIME, StoredMail


def keys_in(reader: Reader, folder: int, limit: int) -> list[int]:
    return reader.newest_in(folder, unread=False, before=END_OF_TIME, limit=limit)


def ids_of(reader: Reader, keys: Iterable[int]) -> list[int]:
    return reader.column(f"SELECT id FROM mails WHERE key IN {EACH}", [each(keys)])


def mails_with_ids(reader: Reader, mail_ids: Iterable[int]) -> list[StoredMail]:
    """Those that the copy holds."""
    return reader.mails(list(reader.keys_of(mail_ids).values()))


def thread_sizes(reader: Reader, threads: Iterable[int]) -> dict[int, int]:
    sql = f"SELECT thread, count(*) FROM mails WHERE thread IN {EACH} AND visibility > 0 GROUP BY thread"
    return dict(reader.connection.execute(sql, [each(threads)]))
