"""The other things there are to read of a mail. Each yields its pages, and whether more follows."""

import base64
from collections.abc import AsyncIterator
from typing import Final

from helper.api.limits import LIMITS
from helper.api.reads import GetAttachment, GetEmail, GetRawEmail, Picture
from maho.ui.crossing import CoreLink

Pages = AsyncIterator[tuple[str | Picture, bool]]

_CHARS: Final = LIMITS.max_result_chars


async def headers(link: CoreLink, email_id: str) -> Pages:
    email = await link.ask(GetEmail(email_id, max_chars=_CHARS, headers="parsed"))
    lines = [f"{header.name}: {header.value}" for header in email.headers or ()]
    yield "\n".join(lines + ["[The rest are in the source.]"] * email.headers_truncated), False


async def source(link: CoreLink, email_id: str) -> Pages:
    offset: int | None = 0
    while offset is not None:
        page = await link.ask(GetRawEmail(email_id, offset, _CHARS))
        offset = page.next_offset
        yield base64.b64decode(page.base64).decode(errors="replace"), offset is not None


async def attachment(link: CoreLink, email_id: str, attachment_id: str) -> Pages:
    offset: int | None = 0
    while offset is not None:
        page = await link.ask(GetAttachment(email_id, attachment_id, offset, _CHARS))
        remarks = [f"[{warning}]\n" for warning in page.warnings if not offset]
        offset = page.next_offset
        text = "".join(remarks) + (page.text or "It holds no text. Save it to look at it.")
        yield page.image or text, offset is not None
