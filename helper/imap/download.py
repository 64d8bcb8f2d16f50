"""Mail's way from the open folder into the copy."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from more_itertools import spy

from helper.api.limits import LIMITS
from helper.imap.commands import uid_set
from helper.imap.link import Link, Refused
from helper.imap.pace import Pace
from helper.imap.responses import Fetched
from helper.store.intake.entries import START_BYTES, Entry, Source
from helper.store.intake.entry_processes import make_entries
from helper.store.intake.mails import add_mails, finish_mail
from helper.store.records import Listed, Place
from helper.store.writer import Writer


class _Wanted(NamedTuple):
    # By UID.
    sizes: dict[int, int]
    only_starts: bool = False

    def bytes_to_expect(self) -> dict[int, int]:
        return dict.fromkeys(self.sizes, START_BYTES) if self.only_starts else self.sizes


class Download:
    def __init__(
        self, link: Link, writer: Writer, folder: int, uidvalidity: int, pace: Pace, *, wary: bool
    ) -> None:
        self._link = link
        self._writer = writer
        self._folder = folder
        self._uidvalidity = uidvalidity
        self._pace = pace
        self._wary = wary

    def fill(self, windows: Iterable[Sequence[Listed]]) -> int:
        """Of a large mail only its start. Returns how many the server gave."""
        first, wanted = spy((some for missing in windows for some in _by_size(missing)), 2)
        given: set[int] = set()
        for made in self._entries(wanted, sum(sum(some.bytes_to_expect().values()) for some in first)):
            given.update(uid for uid, _ in made)
            add_mails(self._writer, [(Place(self._folder, self._uidvalidity, uid), e) for uid, e in made])
            made.clear()  # Or it would be held while the next is gathered.
        return len(given)

    def finish(self, listed: Listed, mail_id: int) -> bool:
        """The whole of a large mail. Returns whether the server gave it."""
        wholes = [
            entry for made in self._entries([_Wanted({listed.uid: listed.size})], 0) for _, entry in made
        ]
        for whole in wholes:
            finish_mail(self._writer, mail_id, whole)
        return bool(wholes)

    def _entries(self, wanted: Iterable[_Wanted], to_share: int) -> Iterator[list[tuple[int, Entry]]]:
        """By UID. `to_share` is how many bytes of work several processes could share."""
        return make_entries(self._writer.account, "server", self._fetch(wanted), to_share, wary=self._wary)

    def _fetch(self, wanted: Iterable[_Wanted]) -> Iterator[list[tuple[int, Source]]]:
        """Asks for each batch before giving out the one before, so that the server works while we do.

        Mail that has gone meanwhile is left out. Read to the end, or close the connection.
        """
        received = None
        for some in wanted:
            part = f"<0.{START_BYTES}>" if some.only_starts else ""
            for uids in self._pace.batches(some.bytes_to_expect()):
                tag = self._link.begin("UID", "FETCH", uid_set(uids), f"(UID INTERNALDATE BODY.PEEK[]{part})")
                if received is not None:
                    yield received
                received = self._answer(tag, set(uids), some.sizes if some.only_starts else {})
        if received is not None:
            yield received

    def _answer(self, tag: bytes, uids: set[int], whole_sizes: dict[int, int]) -> list[tuple[int, Source]]:
        fetched: list[Fetched] = []
        refused = False
        try:
            self._link.finish_fetch(tag, fetched)
        except Refused:
            # For the sake of one mail, as a rule. Some servers give the rest, and some stop at it.
            refused = True
        now = int(time.time())
        given = [
            (mail.uid, Source(mail.body, mail.received or now, whole_sizes.get(mail.uid)))
            for mail in fetched
            if mail.uid in uids and mail.body is not None
        ]
        self._pace.answered(uids - {uid for uid, _ in given} if refused else set())
        return given


def _by_size(missing: Sequence[Listed]) -> tuple[_Wanted, _Wanted]:
    small = {mail.uid: mail.size for mail in missing if mail.size <= LIMITS.large_mail_bytes}
    large = {mail.uid: mail.size for mail in missing if mail.uid not in small}
    return _Wanted(small), _Wanted(large, only_starts=True)
