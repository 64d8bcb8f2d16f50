"""A mail's exact bytes."""

import base64

from helper.api.reads import GetRawEmail, RawEmail
from helper.operations.context import Context
from helper.operations.finding import find_mail
from helper.operations.paging import LEAST_TEXT_CHARS, budget, check_offset, room_for_rows
from helper.operations.whole_mail import await_whole, check_whole


def get_raw_email(context: Context, request: GetRawEmail) -> RawEmail:
    await_whole(context, request.email_id)
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        check_whole(mail, request.email_id)
        raw, incomplete = view.reader.raw(mail), view.staleness()
    check_offset(request.offset, len(raw), "the mail's", "bytes")
    room = max(room_for_rows(budget(request.max_chars), incomplete), LEAST_TEXT_CHARS)
    # Whole groups of three bytes need no padding, so the pages join up before decoding as well as after.
    end = request.offset + room // 4 * 3
    return RawEmail(
        base64=base64.b64encode(raw[request.offset : end]).decode(),
        size=len(raw),
        truncated=end < len(raw),
        next_offset=end if end < len(raw) else None,
        incomplete=incomplete,
    )
