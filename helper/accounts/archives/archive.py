"""Reads an archive as a stream of mails."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from helper.accounts.archives import bookkeeping
from helper.accounts.archives.formats import open_lines
from helper.accounts.archives.layout import Kind, Skipped, Source, survey
from helper.accounts.archives.mbox import Entry, read_mbox, read_single
from helper.accounts.roles import FolderPath, role_of_name
from helper.api.errors import MailError, quoted
from helper.api.flags import Flag, Role
from helper.api.limits import LIMITS, MIB

_PATH_CHARS = 300


@dataclass(frozen=True)
class ArchivedMail:
    raw: bytes  # the same bytes whichever program saved the mail
    folders: tuple[FolderPath, ...]
    flags: Flag
    received: int | None
    read_bytes: int  # progress so far, out of the archive's total_bytes


class Archive:
    """The mail at a path. `skipped` says what was left out and why; it is complete once iteration ends."""

    def __init__(self, path: Path) -> None:
        self._root = path
        try:
            path.stat()
            found = list(survey(path))
        except OSError as error:
            raise self._refusal(f"{error.strerror}. Check the path and its permissions") from error
        self._sources = [item for item in found if isinstance(item, Source)]
        self._passed_over = [item for item in found if isinstance(item, Skipped)]
        if not self._sources:
            raise self._refusal(self._why_no_mail())
        self.total_bytes = sum(source.size for source in self._sources)
        self.skipped: list[str] = []

    def __iter__(self) -> Iterator[ArchivedMail]:
        self.skipped[:] = map(self._describe, self._passed_over)
        done = 0
        for source in self._sources:
            try:
                yield from self._read(source, done)
            except OSError as error:
                self._skip(Skipped.unreadable(source.path, error))
            done += source.size

    def _read(self, source: Source, done: int) -> Iterator[ArchivedMail]:
        deleted = 0
        for number, entry in enumerate(_entries(source), start=1):
            if entry.content is None:
                which = f"mail {number} is " if source.kind is Kind.MBOX else ""
                self._skip(Skipped(source.path, f"{which}over the limit of {LIMITS.mail_bytes // MIB} MiB"))
                continue
            mail = _mail(source, entry.content, entry.received, done + min(entry.end, source.size))
            if Flag.DELETED in mail.flags:
                deleted += 1
            else:
                yield mail
        if deleted:
            self._skip(Skipped(source.path, f"{deleted} marked as deleted"))

    def _skip(self, skipped: Skipped) -> None:
        self.skipped.append(self._describe(skipped))

    def _describe(self, skipped: Skipped) -> str:
        name = skipped.path.name if skipped.path == self._root else skipped.path.relative_to(self._root)
        return f"{quoted(str(name), _PATH_CHARS)}: {skipped.reason}"

    def _why_no_mail(self) -> str:
        advice = "Choose an mbox file, a Maildir or a folder of .eml files"
        if not self._passed_over:
            return f"it holds no mail. {advice}"
        first = self._passed_over[0]
        if first.path == self._root:
            return f"it is {first.reason}. {advice}"
        return f"it holds no mail (passed over {self._describe(first)}). {advice}"

    def _refusal(self, cause: str) -> MailError:
        return MailError(f"Can't import {quoted(str(self._root), _PATH_CHARS)}: {cause}.")


def _entries(source: Source) -> Iterator[Entry]:
    if source.kind is Kind.MBOX:
        with open_lines(source.path) as file:
            yield from read_mbox(file)
    else:
        with source.path.open("rb") as file:
            yield read_single(file, source.size)


def _mail(source: Source, content: bytes, received: int | None, read_bytes: int) -> ArchivedMail:
    raw, notes = bookkeeping.separate(content)
    folders: tuple[FolderPath, ...] = (source.folder,)
    flags = bookkeeping.noted_flags(notes)
    if source.kind is Kind.MAILDIR:
        received = bookkeeping.maildir_time(source.path.name) or received
        named = bookkeeping.maildir_flags(source.path.parent.name, source.path.name)
        flags = flags if named is None else named
    elif "x-gmail-labels" in notes:
        folders, flags = bookkeeping.gmail_labels(notes["x-gmail-labels"])
    return ArchivedMail(
        raw, tuple(dict.fromkeys(map(_under_one_inbox, folders))), flags, received, read_bytes
    )


def _under_one_inbox(folder: FolderPath) -> FolderPath:
    """The top level, `Inbox` and `Posteingang` are all INBOX."""
    return ("INBOX", *folder[1:]) if not folder or role_of_name(folder[0]) is Role.INBOX else folder
