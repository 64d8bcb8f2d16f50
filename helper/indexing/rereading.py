"""Reading stored mail again, from the local copy."""

import logging
from collections import defaultdict
from time import monotonic, sleep
from typing import Final

from helper.api.limits import LIMITS
from helper.extraction.extractor import Extractor
from helper.extraction.kinds import Kind, kind_of
from helper.extraction.model import OTHER_TYPE, Extract
from helper.indexing.deadly_mail import Deaths
from helper.message.files import File, attached_files
from helper.message.model import ParsedMail
from helper.message.parse import parse
from helper.store.copy import Copy
from helper.store.intake import backlog
from helper.store.intake.backlog import Reading
from helper.store.intake.entries import EntryMaker
from helper.store.reader import Reader
from helper.store.records import StoredMail, Trait
from helper.store.writer import Writer

log = logging.getLogger(__name__)

# A batch is one transaction, for which sync waits.
_BATCH_MAILS: Final = 200
_BATCH_S: Final = 0.5
_LINGER_S: Final = 3
_LOOK_EVERY_S: Final = 0.05
_IDS_NAMED: Final = 10

_LEFT_OUT: Final = "This mail's files are too many or too long. Each may still be read by itself."
_FAULT: Final = "Search doesn't cover all of this mail: reading it hit a fault of Maho's own."


def work_off_backlog(copy: Copy, writer: Writer, extractor: Extractor, deaths: Deaths) -> None:
    entries = EntryMaker(copy.account)
    backlog.queue_outdated(writer)
    while mails := backlog.due(writer.reader, copy.account, _BATCH_MAILS):
        readings: list[Reading] = []
        batch_end = monotonic() + _BATCH_S
        for mail in mails:
            with copy.reading() as reader:
                if not reader.mails([mail.key]):  # Sync has dropped it.
                    continue
                raw = reader.raw(mail)
                parsed = None if backlog.is_outdated(reader, mail) else reader.parsed(mail)
            readings.append(_reread(mail, raw, parsed, entries, extractor, deaths))
            if monotonic() > batch_end:
                break
        backlog.record(writer, readings)
        if not backlog.due(writer.reader, copy.account, 1):
            _await_more(writer.reader)
    writer.shrink_log()


def _await_more(reader: Reader) -> None:
    """While mail is being downloaded. Or each of its batches would start this process anew."""
    until = monotonic() + _LINGER_S
    while (state := reader.state()).missing and state.backlog < _BATCH_MAILS and monotonic() < until:
        sleep(_LOOK_EVERY_S)


def _reread(
    mail: StoredMail,
    raw: bytes,
    parsed: ParsedMail | None,
    entries: EntryMaker,
    extractor: Extractor,
    deaths: Deaths,
) -> Reading:
    entry = None
    try:
        with deaths.parsing(mail.id):
            if parsed is None:
                parsed = parse(raw)
                entry = entries.entry(raw, parsed, mail.received, identity=raw)
            is_whole = not mail.traits & (Trait.UNFINISHED | Trait.OVERSIZED)
            files = attached_files(raw, parsed) if is_whole and parsed.attachments else {}
    except Exception:
        log.exception("A mail can't be read again")
        return Reading(mail, None, {}, [_FAULT])
    extracts = _extract_within_budget(files, extractor)
    return Reading(mail, entry, extracts, _warnings(list(files), extracts))


def _extract_within_budget(files: dict[str, File], extractor: Extractor) -> dict[str, Extract]:
    """One mail gets only so much time and text, however many files it has."""
    extracts = {
        attachment_id: Extract(failure=OTHER_TYPE)
        for attachment_id, file in files.items()
        if kind_of(file) is Kind.OTHER
    }
    deadline, room = monotonic() + LIMITS.mail_extraction_s, LIMITS.body_chars
    for attachment_id, file in files.items():
        if attachment_id not in extracts and room > 0 and monotonic() < deadline:
            try:
                extracts[attachment_id] = extractor.extract(file, deadline)
            except TimeoutError:
                break
            room -= len(extracts[attachment_id].text)
    return extracts


def _warnings(attachment_ids: list[str], extracts: dict[str, Extract]) -> list[str]:
    """Nobody expects a photo or a ZIP to be searched, so other types raise none."""
    failed: dict[str, list[str]] = defaultdict(list)
    for attachment_id in attachment_ids:
        failure = extracts[attachment_id].failure if attachment_id in extracts else _LEFT_OUT
        if failure not in ("", OTHER_TYPE):
            failed[failure].append(attachment_id)
    return [
        f"Search doesn't cover attachment {', '.join(ids[:_IDS_NAMED])}"
        f"{' and others' * (len(ids) > _IDS_NAMED)}. {failure}"
        for failure, ids in failed.items()
    ]
