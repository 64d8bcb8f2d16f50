"""One signed-in IMAP connection, and the commands on the mail in its open folder."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from helper.accounts.account import Account
from helper.api.setup import Secret
from helper.imap import quirks
from helper.imap.commands import (
    flag_names,
    read_copyuid,
    uid_set,
    uid_sets,
    with_literals,
)
from helper.imap.folders import Folders
from helper.imap.link import Link, Refused
from helper.imap.responses import Fetched
from helper.imap.sign_in import sign_in
from helper.store.records import Listed
from helper.store.work.tasks import Change


class Connection:
    def __init__(self, account: Account, password: Secret) -> None:
        self.link = link = Link(account, password)
        self._client = link.client
        with link.closed_on_failure(), link.talking():
            sign_in(link, account, password)
            self.dialect = quirks.dialect_of(link.client.welcome, link.client.capabilities())
            if link.offers("ID"):
                with suppress(Refused):
                    link.command("ID", quirks.CLIENT_ID)
            if link.offers("CONDSTORE") and link.offers("ENABLE"):
                with suppress(Refused), link.talking():
                    link.client.enable("CONDSTORE")
        self._items = f"(UID FLAGS RFC822.SIZE {self.dialect.id_item}".strip() + ")"
        self.folders = Folders(link, self.dialect)

    def close(self) -> None:
        self.link.close()

    def list_positions(self, first: int, last: int) -> list[Listed]:
        """Positions hold still between such calls: RFC 3501 forbids EXPUNGE during a plain FETCH."""
        return self._listing("FETCH", f"{first}:{last}", self._items)

    def uids_at(self, positions: Sequence[int]) -> set[int]:
        """A server may add news of other mail, which is told by its flags."""
        return {m.uid for m in self.fetch("FETCH", uid_set(positions), "(UID)") if not m.flags}

    def list_above(self, uid: int) -> list[Listed]:
        return self._listing("UID", "FETCH", f"{uid + 1}:*", self._items)

    def list_changes(self, modseq: int) -> list[Listed]:
        return self._listing("UID", "FETCH", "1:*", self._items, f"(CHANGEDSINCE {modseq})")

    def list_uids(self, uids: Sequence[int]) -> list[Listed]:
        return [mail for some in uid_sets(uids) for mail in self._listing("UID", "FETCH", some, self._items)]

    def change_flags(self, uids: Sequence[int], change: Change) -> None:
        for sign, names in (
            ("+", [*flag_names(change.set_flags, change.clear_flags), *change.add_labels]),
            ("-", [*flag_names(change.clear_flags, change.set_flags), *change.remove_labels]),
        ):
            if names:
                self._on_uids("STORE", uids, f"{sign}FLAGS.SILENT", f"({' '.join(names)})")

    @property
    def can_move(self) -> bool:
        return self.link.offers("MOVE")

    def transfer(
        self, command: Literal["MOVE", "COPY"], uids: Sequence[int], folder: str
    ) -> dict[int, tuple[int, int]]:
        """Where each landed, if the server says."""
        self.link.take("COPYUID")
        self._on_uids(command, uids, self._client._normalise_folder(folder))
        answers = self.link.take("COPYUID")
        if len(uids) > 1 and not self.dialect.trusts_copyuid:
            return {}
        return {uid: place for answer in answers for uid, place in read_copyuid(answer).items()}

    def delete(self, uids: Sequence[int]) -> None:
        """Without UIDPLUS they stay marked: a plain EXPUNGE would also purge what other clients marked."""
        self._on_uids("STORE", uids, "+FLAGS.SILENT", "(\\Deleted)")
        if self.link.offers("UIDPLUS"):
            self._on_uids("EXPUNGE", uids)

    def append(self, folder: str, raw: bytes, flags: int) -> tuple[int, int] | None:
        """Its UIDVALIDITY and UID, if the server says."""
        with self.link.talking():
            said = self._client.append(folder, raw, flag_names(flags, ~flags))
        found = re.search(rb"\[APPENDUID (\d{1,10}) (\d{1,10})\]", said, re.I)
        return (int(found[1]), int(found[2])) if found else None

    def search(self, criteria: str) -> set[int]:
        """UIDs in the open folder. imapclient fails on nested criteria that aren't ASCII."""
        first, *rest = with_literals(criteria if criteria.isascii() else f"CHARSET UTF-8 {criteria}")
        self.link.take("SEARCH")
        with self.link.talking():
            tag = self.link.begin("UID", "SEARCH", first)
            for line in rest:
                if not self.link.may_go_on(tag):
                    break
                self.link.imap.send(line + b"\r\n")
        self.link.finish(tag)
        answers = self.link.take("SEARCH")
        return {int(word) for answer in answers for word in (answer or b"").split() if word.isdigit()}

    def _on_uids(self, command: str, uids: Sequence[int], *arguments: str | bytes) -> None:
        for some in uid_sets(uids):
            self.link.command("UID", command, some, *arguments)
            self.link.take("FETCH")

    def _listing(self, *words: str) -> list[Listed]:
        fetched = self.fetch(*words)
        return [
            Listed(m.uid, *m.flags, m.size, m.server_id) for m in fetched if m.flags and m.size is not None
        ]

    def fetch(self, *words: str) -> list[Fetched]:
        fetched: list[Fetched] = []
        self.link.finish_fetch(self.link.begin(*words), fetched)
        return fetched
