"""Folders' names in modified UTF-7, which some servers break with a bare `&`, or with plain UTF-8."""

from typing import Final

from imapclient import IMAPClient, imap_utf7

from helper.accounts import utf7

# Starts a name that is kept byte for byte, as encoding it again would name another folder.
_VERBATIM: Final = "\n"


class Client(IMAPClient):  # type: ignore[misc]
    """It lists names as bytes, for `name_of`, and takes what that returns."""

    folder_encode = property(lambda _: False, lambda *_: None)

    def _normalise_folder(self, name: str) -> bytes:
        spelt = name[1:].encode("latin-1") if name.startswith(_VERBATIM) else imap_utf7.encode(name)
        return b'"%b"' % spelt.replace(b"\\", b"\\\\").replace(b'"', b'\\"')


def name_of(spelt: bytes) -> str:
    """By which to ask the server for the folder."""
    if (name := utf7.decoded(spelt)) is not None and not name.startswith(_VERBATIM):
        return name
    return _VERBATIM + spelt.replace(b"\r", b"").replace(b"\n", b"").decode("latin-1")


def readable(name: str) -> str:
    return name[1:].encode("latin-1").decode(errors="replace") if name.startswith(_VERBATIM) else name
