"""Turns a mail's bytes into all that the store keeps of it. This is the work that needs no transaction."""

import re
import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Final, Literal

import msgspec

from helper.accounts.account import Account
from helper.api.limits import KIB, LIMITS
from helper.extraction.kinds import Kind, kind_of
from helper.extraction.model import Extract
from helper.message import notices
from helper.message.files import attached_files
from helper.message.model import Address, ParsedMail
from helper.message.parse import parse
from helper.message.spelling import shortened, spell_address
from helper.search.opening import opening
from helper.search.words import address_token, fold
from helper.store.intake.cpu_limit import CpuLimit
from helper.store.packing import Packer
from helper.store.records import Summary, Trait

# Enough of a large mail for its headers and, as a rule, its text. Ids are made of it, so it never changes.
START_BYTES: Final = 64 * KIB
_ROW_RECIPIENTS: Final = 5
_pack: Final = msgspec.msgpack.Encoder().encode
_cpu_limit: Final = CpuLimit()

Origin = Literal["server", "archive"]
# One value for each column of the index.
Words = tuple[str, ...]


class Source(msgspec.Struct, array_like=True, gc=False):
    raw: bytes
    received: int
    # Given only where `raw` is the start of a large mail.
    whole_size: int | None = None


class Entry(msgspec.Struct, array_like=True, gc=False):
    id: int
    seconds: int
    received: int
    size: int
    traits: int
    sender: str
    list_id: str
    # Hashes of the Message-IDs that tie it to a thread, the oldest first.
    links: list[int]
    summary: bytes
    parsed: bytes
    raw: bytes
    words: Words
    # Only of imported mail, whose owner is guessed from them.
    recipients: frozenset[str] = frozenset()


def unparsed(_: bytes) -> ParsedMail:
    """Stands in for a mail that the parser fails on, which must not hold up those after it."""
    return ParsedMail(warnings=[notices.UNPARSED])


def _parsed_if_possible(raw: bytes) -> ParsedMail:
    try:
        return parse(raw)
    except Exception:
        return unparsed(raw)


class EntryMaker:
    """For one thread at a time."""

    def __init__(self, account: Account, read: Callable[[bytes], ParsedMail] = _parsed_if_possible) -> None:
        self._read = read
        self._hash = account.hash
        self._packer = Packer()

    def entries(self, origin: Origin, batch: list[Source]) -> list[Entry]:
        """A parser that hangs ends the process."""
        make = self._imported if origin == "archive" else self._downloaded
        with _cpu_limit:
            # A stage at a time is quicker, as its code stays in the processor's cache.
            mails = [self._read(source.raw) for source in batch]
            return list(map(make, batch, mails))

    def own(self, raw: bytes, received: int) -> Entry:
        """A mail that Maho made, under the id that it would have if downloaded."""
        return self.entry(raw, self._read(raw), received, identity=_identity(raw, len(raw)))

    def _imported(self, source: Source, mail: ParsedMail) -> Entry:
        raw = source.raw
        # An archive's own dates often say when it was exported.
        received = min(int(mail.date.timestamp()) if mail.date else source.received, int(time.time()))
        # Many mbox writers lose the difference between a line's "From " and ">From ".
        entry = self.entry(raw, mail, received, identity=re.sub(rb"\n>+From ", b"\nFrom ", raw))
        entry.recipients = frozenset(who.address.lower() for who in mail.to)
        return entry

    def _downloaded(self, source: Source, mail: ParsedMail) -> Entry:
        raw, size = source.raw, source.whole_size
        if size is None:
            return self.entry(raw, mail, source.received, identity=raw)
        entry = self.entry(raw, mail, source.received, identity=_identity(raw, size))
        entry.size = size
        entry.traits &= ~Trait.BACKLOG
        entry.traits |= Trait.OVERSIZED if size > LIMITS.mail_bytes else Trait.UNFINISHED
        return entry

    def entry(self, raw: bytes, mail: ParsedMail, received: int, *, identity: bytes) -> Entry:
        mail_id = self._hash(identity)
        date = mail.date
        # A sender can't pin mail to the top by dating it in the future.
        if date is None or date.timestamp() > received:
            date = datetime.fromtimestamp(received, date.tzinfo if date else UTC)
        links = [self._hash(link.encode()) for link in (*mail.references, mail.message_id) if link]
        parsed, source = self._packer.columns(mail, raw)
        return Entry(
            id=mail_id,
            seconds=max(0, int(date.timestamp())),
            received=received,
            size=len(raw),
            traits=_traits(raw, mail),
            sender=mail.sender.address.lower() if mail.sender else "",
            list_id=mail.list_id.lower()[: LIMITS.group_key_chars],
            links=links or [mail_id],
            summary=_pack(_summary(mail, date)),
            parsed=parsed,
            raw=source,
            words=indexed_words(mail),
        )


def id_of(account: Account, raw: bytes) -> int:
    return account.hash(_identity(raw, len(raw)))


def _identity(start: bytes, size: int) -> bytes:
    """A large mail is known by its start and size, so its id is the same before and after download."""
    return b"%d\0%b" % (size, start[:START_BYTES]) if size > LIMITS.large_mail_bytes else start


def indexed_words(mail: ParsedMail, extracts: Iterable[Extract] = ()) -> Words:
    """The index has no copy of them, and deletes by being told them again.

    So whatever changes this function or `fold` needs a migration that builds the index anew.
    """
    return (
        fold(mail.subject),
        _address_words([mail.sender] if mail.sender else []),
        _address_words(mail.to + mail.bcc),
        _address_words(mail.cc),
        fold("\n".join([attachment.filename for attachment in mail.attachments])),
        fold(mail.body),
        fold("\n".join([extract.text for extract in extracts])),
    )


def _traits(raw: bytes, mail: ParsedMail) -> int:
    traits = Trait.BULK * mail.bulk
    if not mail.attachments:
        return traits
    # Pictures and signatures leave nothing to index later.
    has_more = any(kind_of(file) is not Kind.OTHER for file in attached_files(raw, mail).values())
    return traits | Trait.ATTACHMENT | Trait.BACKLOG * has_more


def _address_words(people: list[Address]) -> str:
    return " ".join([f"{fold(f'{who.name} {who.address}')} {address_token(who.address)}" for who in people])


def _summary(mail: ParsedMail, date: datetime) -> Summary:
    to = [spell_address(who) for who in mail.to[:_ROW_RECIPIENTS]]
    if len(mail.to) > _ROW_RECIPIENTS:
        to.append(f"… and {len(mail.to) - _ROW_RECIPIENTS} more")
    sender = spell_address(mail.sender) if mail.sender else ""
    return Summary(sender, to, shortened(mail.subject), date.isoformat(), opening(mail.body))
