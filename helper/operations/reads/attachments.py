"""Reading one attachment."""

import base64
import threading
import time
from contextlib import closing
from typing import Final

from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS, MIB
from helper.api.reads import AttachmentContent, Gap, GetAttachment, Picture
from helper.extraction.extractor import Extractor
from helper.extraction.kinds import Kind, kind_of, picture_type
from helper.extraction.model import OTHER_TYPE, Extract
from helper.message.files import File, attached_files
from helper.message.model import Attachment, ParsedMail
from helper.operations.context import Context
from helper.operations.finding import find_mail
from helper.operations.paging import LEAST_TEXT_CHARS, budget, check_offset, room_for_rows, text_that_fits
from helper.operations.whole_mail import whole_mail

_TOO_LARGE: Final = f"It is larger than {LIMITS.picture_bytes // MIB} MiB."
# Each may take all the memory that its cap allows.
_extractions: Final = threading.Semaphore(LIMITS.concurrent_extractions)


def get_attachment(context: Context, request: GetAttachment) -> AttachmentContent:
    attachment_id = request.attachment_id.strip()
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        parsed, extract = view.reader.parsed(mail), view.reader.extracts(mail).get(attachment_id)
        incomplete = view.staleness()
    if extract is None or extract.failure == OTHER_TYPE:
        whole = whole_mail(context, request.email_id)
        attachment = _listed(whole.parsed, attachment_id)
        file = attached_files(whole.raw, whole.parsed)[attachment_id]
        if media_type := picture_type(file.content):
            if len(file.content) > LIMITS.picture_bytes:
                raise _unreadable(context, attachment, _TOO_LARGE)
            return _picture(attachment, media_type, file.content, incomplete)
        extract = Extract(failure=OTHER_TYPE) if kind_of(file) is Kind.OTHER else _extract_now(context, file)
    else:
        attachment = _listed(parsed, attachment_id)
    if extract.failure:
        raise _unreadable(context, attachment, extract.failure)
    return _page(attachment, extract, request, incomplete)


def _listed(mail: ParsedMail, attachment_id: str) -> Attachment:
    for attachment in mail.attachments:
        if attachment.id == attachment_id:
            return attachment
    raise MailError(f"This mail has no attachment {quoted(attachment_id)}. mail_get_email lists their ids.")


def _extract_now(context: Context, file: File) -> Extract:
    """For a file that indexing hasn't come to."""
    deadline = time.monotonic() + LIMITS.extraction_wait_s
    with context.waiting():
        if not _extractions.acquire(timeout=LIMITS.extraction_wait_s):
            raise MailError("Maho is busy reading other attachments. Try again later.")
        try:
            with closing(Extractor()) as extractor:
                return extractor.extract(file, deadline)
        except TimeoutError:
            raise MailError("The attachment couldn't be read in time. Try again later.") from None
        finally:
            _extractions.release()


def _picture(
    attachment: Attachment, media_type: str, content: bytes, incomplete: list[Gap]
) -> AttachmentContent:
    result = _described(attachment, incomplete)
    result.image = Picture(media_type, base64.b64encode(content).decode())
    return result


def _page(
    attachment: Attachment, extract: Extract, request: GetAttachment, incomplete: list[Gap]
) -> AttachmentContent:
    text = extract.text
    check_offset(request.offset, len(text), "the text's", "characters")
    result = _described(attachment, incomplete)
    result.warnings = extract.warnings
    room = max(room_for_rows(budget(request.max_chars), result), LEAST_TEXT_CHARS)
    result.text = text_that_fits(text[request.offset :], room)
    end = request.offset + len(result.text)
    result.truncated = end < len(text)
    result.next_offset = end if result.truncated else None
    return result


def _described(attachment: Attachment, incomplete: list[Gap]) -> AttachmentContent:
    return AttachmentContent(
        filename=attachment.filename[: LIMITS.row_field_chars],
        type=attachment.type,
        size=attachment.size,
        truncated=False,
        next_offset=None,
        incomplete=incomplete,
    )


def _unreadable(context: Context, attachment: Attachment, why: str) -> MailError:
    advice = (
        "mail_save_attachment can save it for the person to open."
        if context.audience.agent
        else "Save it to look at it."
    )
    return MailError(f"Can't read {quoted(attachment.filename)} ({attachment.type}). {why} {advice}")
