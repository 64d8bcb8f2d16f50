"""Putting the corpus on the server."""

import itertools
import os

from benchmarks import corpus
from tests.support.dovecot import Mailbox


def fill_maildir(mailbox: Mailbox, messages: int) -> int:
    """Returns the mail's size in bytes."""
    sizes: list[int] = []
    for flags, run in itertools.groupby(enumerate(corpus.mails(messages)), lambda mail: _flags(mail[0])):
        raws = [raw for _, raw in run]
        sizes += map(len, raws)
        mailbox.deliver_many(raws, flags=flags)
    _warm_up(mailbox, messages)
    return sum(sizes)


def fill_mbox(mailbox: Mailbox, messages: int) -> int:
    """One file, where a million would take minutes to write and to remove. Returns the mail's size."""
    size = 0
    with mailbox.use_mbox().open("wb") as file:
        for position, raw in enumerate(corpus.mails(messages)):
            size += len(raw)
            flags = _flags(position)
            # With these headers in place, Dovecot has no reason to write the file again.
            head = (
                f"From bench {corpus.date_of(position).ctime()}\n"
                + f"X-IMAPbase: 1 {messages:010}\n" * (position == 0)
                + f"X-UID: {position + 1}\nStatus: {'R' * ('S' in flags)}O\n"
                + "X-Status: F\n" * ("F" in flags)
            )
            text = raw.replace(b"\r", b"").replace(b"\nFrom ", b"\n>From ")
            file.write(head.encode() + text + b"\n")
    _warm_up(mailbox, messages)
    return size


def _flags(position: int) -> str:
    return "F" * corpus.is_starred(position) + "S" * (not corpus.is_unread(position))


def _warm_up(mailbox: Mailbox, messages: int) -> None:
    """Dovecot indexes a new folder for its first client. Nobody who is timed should pay for that."""
    with mailbox.client() as client:
        client.socket().settimeout(None)
        assert client.select_folder("INBOX")[b"EXISTS"] == messages
        client.search(["LARGER", 1 << 30, "BEFORE", "01-Jan-2100"])
        client.search(["BEFORE", "01-Jan-1990"])
    os.sync()
