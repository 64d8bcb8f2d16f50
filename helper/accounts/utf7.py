"""IMAP's modified UTF-7, in which servers spell folders' names, on the wire and on their disks."""

from contextlib import suppress

from imapclient import imap_utf7


def decoded(spelt: bytes) -> str | None:
    """None for a name that is spelt otherwise, such as `R&D`, which the library would garble."""
    with suppress(UnicodeError):
        if imap_utf7.encode(name := imap_utf7.decode(spelt)) == spelt:
            return str(name)
    return None
