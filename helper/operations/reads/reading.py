"""Reading one mail."""

from itertools import starmap
from typing import Final

from helper.api.flags import Role
from helper.api.limits import LIMITS, MIB
from helper.api.reads import AttachmentRow, Email, GetEmail, Header
from helper.message.headers import parsed_headers, raw_headers
from helper.message.impostors import sender_warnings
from helper.message.model import ParsedMail
from helper.message.parse import html_body
from helper.message.spelling import spell_address
from helper.operations.context import Context
from helper.operations.finding import find_mail
from helper.operations.paging import (
    LEAST_TEXT_CHARS,
    budget,
    chars,
    check_offset,
    cut_lists,
    text_that_fits,
)
from helper.operations.view import View
from helper.operations.whole_mail import await_whole
from helper.store.records import Folder, StoredMail, Trait

_HEADERS_CUT: Final = "Headers were cut to fit. Raise max_chars, or use mail_get_raw_email."
# For that warning, and the fields' names.
_HEADERS_FRAME_CHARS: Final = len(_HEADERS_CUT) + 60


def get_email(context: Context, request: GetEmail) -> Email:
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        if not mail.traits & Trait.UNFINISHED:
            return _email(view, mail, request)
    await_whole(context, request.email_id)
    with context.views(context.copies()) as views:
        return _email(*find_mail(views, request.email_id), request)


def _email(view: View, mail: StoredMail, request: GetEmail) -> Email:
    parsed = view.reader.parsed(mail)
    homes = view.reader.homes(mail.key)
    warnings = warnings_about(view, mail, parsed, homes)
    body = parsed.body
    if request.format == "html" and not parsed.defeats_parser:
        if html := html_body(view.reader.raw(mail)):
            body = html
        else:
            warnings.append("This mail has no HTML, so the body is its text.")
    check_offset(request.offset, len(body), "the body's", "characters")

    most = budget(request.max_chars)
    email = Email(
        **view.row(mail),
        cc=[spell_address(who) for who in parsed.cc],
        bcc=[spell_address(who) for who in parsed.bcc],
        reply_to=[spell_address(who) for who in parsed.reply_to],
        labels=view.reader.labels_of(mail.key) + [f.path for f in homes if not (f.role or f.label)],
        attachments=[AttachmentRow(a.id, a.filename, a.type, a.size) for a in parsed.attachments],
        body="",
        truncated=False,
        next_offset=len(body),
        incomplete=view.staleness(),
        warnings=warnings,
    )
    email.to = [spell_address(who) for who in parsed.to]
    _fit_envelope(email, parsed.subject, most)
    rest = body[request.offset : request.offset + most]
    if request.headers and not parsed.defeats_parser:
        room = most - chars(email)
        # They were asked for, so they come before all but a quarter of the body's room.
        _add_headers(email, view.reader.raw(mail), request.headers, room - min(chars(rest), room // 4))
    email.body = text_that_fits(rest, max(most - chars(email), LEAST_TEXT_CHARS))
    end = request.offset + len(email.body)
    email.truncated = end < len(body)
    email.next_offset = end if email.truncated else None
    return email


def _fit_envelope(email: Email, subject: str, most: int) -> None:
    """A thousand recipients must leave room for the body."""
    cut = set()
    if len(subject) <= most // 4:
        email.subject = subject
    else:
        cut.add("subject")
    lists = {name: getattr(email, name) for name in ("to", "cc", "bcc", "reply_to", "labels", "attachments")}
    cut |= cut_lists(email, lists, most)
    if cut:
        advice = "Raise max_chars for more." if most < LIMITS.max_result_chars else "Its source has the rest."
        email.warnings.append(f"Cut to fit: {', '.join(sorted(cut))}. {advice}")


def _add_headers(email: Email, raw: bytes, form: str, room: int) -> None:
    room = max(room - _HEADERS_FRAME_CHARS, 0)
    if form != "parsed":
        block = raw_headers(raw)
        email.raw_headers = text_that_fits(block, room // 2 if form == "both" else room)
        email.headers_truncated = email.raw_headers != block
        room -= chars(email.raw_headers)
    if form != "raw":
        email.headers = []
        for header in starmap(Header, parsed_headers(raw)):
            # One long header doesn't cost the short ones after it.
            if (size := chars(header) + 1) <= room:
                email.headers.append(header)
                room -= size
            else:
                email.headers_truncated = True
    if email.headers_truncated:
        email.warnings.append(_HEADERS_CUT)


def warnings_about(view: View, mail: StoredMail, parsed: ParsedMail, homes: list[Folder]) -> list[str]:
    # The start of a mail looks damaged to the parser, which is no news.
    if mail.traits & Trait.UNFINISHED:
        warnings = [
            "Only the start of this large mail has been downloaded. Read it again later for the rest."
        ]
    elif mail.traits & Trait.OVERSIZED:
        warnings = [
            f"This mail is larger than {LIMITS.mail_bytes // MIB} MiB, so only its start can be read."
        ]
    else:
        warnings = parsed.warnings + view.reader.attachment_warnings(mail)
    warnings += sender_warnings(parsed)
    if not homes:
        warnings.append("This mail has just been deleted or moved on the server.")
    elif homes[0].role == Role.SPAM:
        warnings.append("This mail is in Spam.")
    return warnings
