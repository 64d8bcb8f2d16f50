"""Mail by when it came, whatever its Date says."""

from collections.abc import Iterable

from helper.api.flags import Flag
from helper.store.binding import EACH, each
from helper.store.reader import Reader
from helper.store.records import Visibility


def latest(reader: Reader, *, since: int, sender: str, skip_folders: Iterable[int], limit: int) -> list[int]:
    """The latest to arrive first, outside Spam and Trash. `sender` is an address, a domain or empty."""
    source = "mails_by_sender WHERE" if sender else "mails_by_arrival WHERE"
    if "@" in sender:
        source += " sender_backwards = :end AND"
    elif sender:
        # '.' starts the range and '@' ends it.
        source += """ sender_backwards >= :end || '.' AND sender_backwards < :end || 'A'
            AND substr(sender_backwards, length(:end) + 1, 1) IN ('.', '@') AND"""
    rows = reader.connection.execute(
        f"""SELECT key FROM (
            SELECT key FROM mails INDEXED BY {source} received >= :since
            ORDER BY received DESC, key DESC LIMIT -1
        ) CROSS JOIN mails USING (key)
        WHERE visibility = {Visibility.NORMAL} AND folder NOT IN (SELECT value FROM json_each(:skip))
        LIMIT :limit""",
        {"end": sender[::-1], "since": since, "skip": each(skip_folders), "limit": limit},
    )
    return [key for (key,) in rows]


def downloaded_after(
    reader: Reader, number: int, *, received_since: int, skip_folders: Iterable[int]
) -> dict[int, int]:
    """Each mail's number, by its key. Drafts are left out."""
    if number >= reader.downloads():
        return {}
    return dict(
        reader.connection.execute(
            f"""SELECT key, content FROM mails WHERE received >= ? AND content > ?
            AND NOT flags & {Flag.DRAFT.value} AND folder NOT IN {EACH}""",
            (received_since, number, each(skip_folders)),
        )
    )
