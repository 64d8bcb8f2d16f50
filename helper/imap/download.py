"""Mail's way from the open folder into the copy."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain

from helper.api.limits import LIMITS
from helper.imap.commands import uid_set
from helper.imap.link import Link, Refused
from helper.imap.pace import Pace
from helper.imap.responses import Fetched
from helper.store.intake.entries import START_BYTES, Entry
from helper.store.intake.entry_processes import make_entries
from helper.store.intake.mails import add_mails, finish_mail
from helper.store.records import Listed, Place
from helper.store.writer import Writer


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

    def fill(self, missing: Sequence[Listed]) -> int:
        """Of a large mail only its start. Returns how many the server gave."""
        small = {mail.uid: mail.size for mail in missing if mail.size <= LIMITS.large_mail_bytes}
        large = {mail.uid: mail.size for mail in missing if mail.uid not in small}
        given: set[int] = set()
        for uids, entries in chain(self._whole_mails(small, sum(small.values())), self._starts(large)):
            given.update(uids)
            placed = (Place(self._folder, self._uidvalidity, uid) for uid in uids)
            add_mails(self._writer, list(zip(placed, entries, strict=True)))
        return len(given)

    def finish(self, listed: Listed, mail_id: int) -> bool:
        """The whole of a large mail. Returns whether the server gave it."""
        wholes = [entry for _, made in self._whole_mails({listed.uid: listed.size}, 0) for entry in made]
        for whole in wholes:
            finish_mail(self._writer, mail_id, whole)
        return bool(wholes)

    def _whole_mails(self, sizes: dict[int, int], to_share: int) -> Iterator[tuple[list[int], list[Entry]]]:
        """`to_share` is how many bytes of work several processes could share."""
        batches = (
            ([mail.uid for mail in fetched], [(mail.body or b"", _received(mail)) for mail in fetched])
            for fetched in self._fetch(sizes)
        )
        return make_entries(self._writer.account, "server", batches, to_share, wary=self._wary)

    def _starts(self, sizes: dict[int, int]) -> Iterator[tuple[list[int], list[Entry]]]:
        batches = (
            ([m.uid for m in fetched], [(m.body or b"", _received(m), sizes[m.uid]) for m in fetched])
            for fetched in self._fetch(dict.fromkeys(sizes, START_BYTES), f"<0.{START_BYTES}>")
        )
        return make_entries(self._writer.account, "start", batches, 0, wary=self._wary)

    def _fetch(self, sizes: dict[int, int], part: str = "") -> Iterator[list[Fetched]]:
        """Asks for each batch before giving out the one before, so that the server works while we do.

        Mail that has gone meanwhile is left out. Read to the end, or close the connection.
        """
        received = None
        for uids in self._pace.batches(sizes):
            tag = self._link.begin("UID", "FETCH", uid_set(uids), f"(UID INTERNALDATE BODY.PEEK[]{part})")
            if received is not None:
                yield received
            received = self._answer(tag, set(uids))
        if received is not None:
            yield received

    def _answer(self, tag: bytes, wanted: set[int]) -> list[Fetched]:
        refused = False
        try:
            self._link.finish(tag)
        except Refused:
            # For the sake of one mail, as a rule. Some servers give the rest, and some stop at it.
            refused = True
        given = [mail for mail in self._link.fetched() if mail.uid in wanted and mail.body is not None]
        self._pace.answered(wanted - {mail.uid for mail in given} if refused else set())
        return given


def _received(mail: Fetched) -> int:
    return mail.received or int(time.time())
