"""Any file to text. Only the extraction process runs this, and it imports each library on first need."""

import re
from io import BytesIO
from typing import Final
from zipfile import ZipFile

from helper.api.limits import LIMITS
from helper.extraction import model
from helper.extraction.kinds import UTF16_MARKS, Kind, kind_of
from helper.extraction.model import Extract, Unreadable
from helper.message import notices
from helper.message.characters import visible_text
from helper.message.files import File, attached_files
from helper.message.html.text import html_to_text
from helper.message.mime import read_top
from helper.message.parse import parse
from helper.message.spelling import envelope_text

_ZIP_ENCRYPTED: Final = 1
# A page whose tag can be read as ASCII isn't in UTF-16, whatever the tag says.
_META_CHARSET: Final = re.compile(rb"""<meta\s[^<>]*?charset\s*=\s*["']?(?!utf-16)([\w-]+)""", re.IGNORECASE)
_META_BYTES: Final = 4_096


def extract(file: File, depth: int = 0) -> Extract:
    warnings: list[str] = []
    try:
        text = _text(file, warnings, depth)
    except Unreadable as reason:
        return Extract(failure=str(reason))
    except MemoryError:
        return Extract(failure=model.TOO_HUNGRY)
    except Exception:  # Each library has errors of its own for a bad file, and lets others through.
        return Extract(failure=model.DAMAGED)
    if len(text) > LIMITS.body_chars:
        warnings.append(notices.BODY_TOO_LONG)
    text = visible_text(text[: LIMITS.body_chars], warnings)
    return Extract(text, list(dict.fromkeys(warnings)))


def _text(file: File, warnings: list[str], depth: int) -> str:
    match kind_of(file):
        case Kind.PDF:
            from helper.extraction.pdf import pdf_text

            return pdf_text(file.content, warnings)
        case Kind.ZIP:
            return _office_text(file.content, warnings)
        case Kind.CALENDAR:
            from helper.extraction.calendars import calendar_text

            return calendar_text(_decoded(file, warnings))
        case Kind.HTML:
            html = _decoded(file, warnings, _meta_charset(file.content))
            if len(html) > LIMITS.html_bytes:
                warnings.append(notices.HTML_TOO_LARGE)
            return html_to_text(html[: LIMITS.html_bytes], warnings)
        case Kind.MAIL:
            return _mail_text(file.content, warnings, depth)
        case Kind.PLAIN:
            return _decoded(file, warnings)
        case Kind.ENCRYPTED:
            raise Unreadable(model.ENCRYPTED)
        case Kind.OTHER:
            raise Unreadable(model.OTHER_TYPE)


def _office_text(content: bytes, warnings: list[str]) -> str:
    with ZipFile(BytesIO(content)) as archive:
        members, names = archive.infolist(), archive.namelist()
    if any(member.flag_bits & _ZIP_ENCRYPTED for member in members):
        raise Unreadable(model.ENCRYPTED)
    is_workbook = "xl/workbook.xml" in names
    if not is_workbook and not any(name.startswith("word/document") for name in names):
        raise Unreadable(model.OTHER_TYPE)
    # An archive that understates its sizes meets the caps on the process instead.
    if sum(member.file_size for member in members) > LIMITS.unpacked_bytes:
        raise Unreadable(model.EXPANDS)
    if is_workbook:
        from helper.extraction.sheets import workbook_text

        return workbook_text(content, warnings)
    from helper.extraction.word import word_text

    return word_text(content, warnings)


def _meta_charset(html: bytes) -> str:
    named = _META_CHARSET.search(html, 0, _META_BYTES)
    return named[1].decode() if named else ""


def _decoded(file: File, warnings: list[str], own_charset: str = "") -> str:
    """By the rules for a body, once a byte order mark has had its say."""
    if file.content.startswith(UTF16_MARKS):
        return file.content.decode("utf-16", "replace")
    charset = "".join(file.charset.split()) or own_charset
    head = f'Content-Type: text/plain; charset="{charset}"\n\n'
    return read_top(head.encode() + file.content, warnings).text().removeprefix("\ufeff")


def _mail_text(raw: bytes, warnings: list[str], depth: int) -> str:
    """Its own attachments have no ids to be asked for by, so their text follows its body."""
    mail = parse(raw)
    warnings += mail.warnings
    blocks = [envelope_text(mail), mail.body]
    for file in attached_files(raw, mail).values():
        blocks.append(f"Attachment: {file.filename or file.type}")
        if depth < LIMITS.attached_mail_depth:
            inner = extract(file, depth + 1)
            blocks.append(inner.text.strip())
            warnings += inner.warnings
            if inner.failure:  # Not in the text, or a search would find Maho's own words there.
                warnings.append(f"A file within this mail gave no text. {inner.failure}")
        else:
            warnings.append(notices.TOO_MANY_PARTS)
    return "\n\n".join(filter(None, blocks))
