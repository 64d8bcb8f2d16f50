"""What mail programs note about a mail, in its headers or its file name, apart from the mail itself."""

import csv
import re
from contextlib import suppress
from email.policy import default as modern_policy

from helper.accounts.roles import FolderPath, name_key, name_keys, role_of_name
from helper.api.flags import Flag, Role
from helper.api.limits import KIB

Notes = dict[str, str]

_NOTE = re.compile(
    rb"\n(Status|X-Status|X-Keywords|X-UIDL?|X-IMAP(?:base)?|Content-Length|Lines|X-Account-Key"
    rb"|X-Mozilla-(?:Status2?|Keys)|X-Gmail-Labels|X-GM-(?:THRID|MSGID|LABELS)|X-Evolution(?:-Source)?|X-TUID)"
    rb":(.*+(?:\n[ \t].*+)*+)",
    re.IGNORECASE,
)
_NOTE_BYTES = 16 * KIB

# Where a file system forbids the colon, programs put one of the others.
_MAILDIR_LETTERS = re.compile(r"[:;!\uf022]2,([A-Za-z]*)")
_MAILDIR_TIME = re.compile(r"([0-9]{9,10})[._]")
_MAILDIR_FLAGS = {"F": Flag.STARRED, "R": Flag.ANSWERED, "D": Flag.DRAFT, "T": Flag.DELETED}
_X_STATUS_FLAGS = {"F": Flag.STARRED, "A": Flag.ANSWERED, "T": Flag.DRAFT, "D": Flag.DELETED}
_MOZILLA_READ = 0x1
_MOZILLA_FLAGS = {0x2: Flag.ANSWERED, 0x4: Flag.STARRED, 0x8: Flag.DELETED, 0x200000: Flag.DELETED}

# Takeout writes these in the account's language.
_FLAG_LABELS = {
    key: flag
    for flag, names in {
        Flag.UNREAD: """Unread, Ungelesen, Non lus, Non lu, No leídos, No leído, Da leggere, Não lida,
            Não lidas, Ongelezen, Nieprzeczytane, Непрочитанные, 未读, 未讀, 未読, 읽지않음""",
        Flag.STARRED: """Starred, Markiert, Suivis, Messages suivis, Destacados, Speciali, Com estrela,
            Met ster, Oznaczone gwiazdką, Помеченные, 已加星标, スター付き, 별표편지함""",
        Flag(0): "Opened, Geöffnet, Ouvert, Ouverts, Abierto, Abiertos, Aperti, Aberta, Geopend, 開封済み",
    }.items()
    for key in name_keys(names)
}


def separate(content: bytes) -> tuple[bytes, Notes]:
    """The mail, the same whoever saved it, and the headers taken out of it, by lower-case name."""
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    # A file that passed through text mode on Windows ends its lines with two CRs.
    content = content.replace(b"\r\n", b"\n").replace(b"\r\n", b"\n").rstrip(b"\r\n")
    headers, gap, body = content.partition(b"\n\n")
    notes: Notes = {}

    def take(note: re.Match[bytes]) -> bytes:
        value = note[2][:_NOTE_BYTES].decode(errors="replace")
        notes.setdefault(note[1].decode().lower(), " ".join(value.split()))
        return b""

    headers = _NOTE.sub(take, b"\n" + headers)[1:]
    return b"".join((headers, gap or b"\n", body, b"\n")).replace(b"\n", b"\r\n"), notes


def noted_flags(notes: Notes) -> Flag:
    """Flags from Thunderbird's headers, or else from those of mutt and its kin."""
    with suppress(KeyError, ValueError):
        bits = int(notes["x-mozilla-status"], 16) | int(notes.get("x-mozilla-status2", "0"), 16)
        flags = Flag(sum({flag for bit, flag in _MOZILLA_FLAGS.items() if bits & bit}))
        return flags if bits & _MOZILLA_READ else flags | Flag.UNREAD
    flags = _lettered(notes.get("x-status", ""), _X_STATUS_FLAGS)
    return flags | Flag.UNREAD if notes.get("status") in ("", "O", "U") else flags


def maildir_flags(subdirectory: str, name: str) -> Flag | None:
    """Flags from a file's place in a Maildir, if that says anything."""
    if found := _MAILDIR_LETTERS.search(name):
        flags = _lettered(found[1], _MAILDIR_FLAGS)
        return flags if "S" in found[1] else flags | Flag.UNREAD
    return Flag.UNREAD if subdirectory == "new" else None


def maildir_time(name: str) -> int | None:
    return int(found[1]) if (found := _MAILDIR_TIME.match(name)) else None


def gmail_labels(header: str) -> tuple[tuple[FolderPath, ...], Flag]:
    """The folders and flags that an X-Gmail-Labels header stands for."""
    with suppress(UnicodeError):
        header = " ".join(str(modern_policy.header_factory("X-Gmail-Labels", header)).split())
    flags = Flag(0)
    folders: dict[FolderPath, Role | None] = {}
    for label in next(csv.reader([header], skipinitialspace=True)):
        if (flag := _FLAG_LABELS.get(name_key(label))) is not None:
            flags |= flag
        elif path := tuple(filter(None, map(str.strip, label.split("/")))):
            folders[path] = role_of_name(label)
    if Role.DRAFTS in folders.values():
        flags |= Flag.DRAFT
    # Mail in Spam or Trash keeps its other labels, but Gmail no longer shows it under them.
    discarded = [path for path, role in folders.items() if role in (Role.SPAM, Role.TRASH)]
    return tuple(discarded or folders or [("Archived",)]), flags


def _lettered(letters: str, meanings: dict[str, Flag]) -> Flag:
    return Flag(sum(flag for letter, flag in meanings.items() if letter in letters))
