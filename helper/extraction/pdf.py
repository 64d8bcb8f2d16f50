"""A PDF's text, page by page."""

import re
from contextlib import closing
from typing import Any, Final

import pypdfium2 as pdfium
from pypdfium2 import raw

from helper.extraction.model import ENCRYPTED, HIDDEN_TEXT, SCAN, Unreadable
from helper.extraction.pdf_annotations import annotation_lines
from helper.extraction.pdf_hidden import hidden_text_objects

# Stands for a hyphen at the end of a line, and for that line's break.
_BREAKING_HYPHEN: Final = re.compile("\x02")


def pdf_text(content: bytes, warnings: list[str]) -> str:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(ENCRYPTED) from None
        raise
    with closing(document):
        document.init_forms()
        pages = [_page_text(page, warnings) for page in document]
    if not any(pages):
        raise Unreadable(SCAN)
    if not all(pages):
        warnings.append("Some pages hold no text: they may be blank, or scans.")
    return "\n\n".join(filter(None, pages))


def _page_text(page: Any, warnings: list[str]) -> str:
    with closing(page):
        whole = _text_within(page)
        hidden = hidden_text_objects(page)
        for one in hidden:
            page.remove_obj(one)
            one.close()
        text = _text_within(page) if hidden else whole
        annotations = annotation_lines(page, warnings)
    if text.split() != whole.split():
        warnings.append(HIDDEN_TEXT)
    return "\n".join([text, *annotations]).strip()


def _text_within(page: Any) -> str:
    with closing(page.get_textpage()) as text:
        return _BREAKING_HYPHEN.sub(_mend_break, text.get_text_bounded()).strip()


def _mend_break(hyphen: re.Match[str]) -> str:
    """Only between lower-case letters is a hyphen likely to be the typesetter's."""
    before, after = hyphen.string[hyphen.start() - 1], hyphen.string[hyphen.end() : hyphen.end() + 1]
    return "" if before.islower() and after.islower() else "-"
