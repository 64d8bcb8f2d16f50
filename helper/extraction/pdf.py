"""A PDF's text, page by page."""

from contextlib import closing
from ctypes import c_float, c_uint
from math import hypot
from typing import Any, Final

import pypdfium2 as pdfium
from pypdfium2 import raw

from helper.extraction.model import ENCRYPTED, HIDDEN_TEXT, SCAN, Unreadable

_NEAR_WHITE: Final = 247
_LEGIBLE_POINTS: Final = 2
# Some fonts misstate their size. In those, this tells a tiny line from a full stop.
_LINE_POINTS: Final = 20
# Stands for the hyphen of a word that is broken across lines.
_SOFT_HYPHEN: Final = "\x02"

Box = tuple[float, float, float, float]


def pdf_text(content: bytes, warnings: list[str]) -> str:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(ENCRYPTED) from None
        raise
    with closing(document):
        pages = [_page_text(page, warnings) for page in document]
    if not any(pages):
        raise Unreadable(SCAN)
    if not all(pages):
        warnings.append("Some pages hold no text: they may be blank, or scans.")
    return "\n\n".join(filter(None, pages))


def _page_text(page: Any, warnings: list[str]) -> str:
    with closing(page):
        whole = _text_within(page)
        objects = list(page.get_objects(max_depth=1))
        drawn = [one.get_bounds() for one in objects if one.type != raw.FPDF_PAGEOBJ_TEXT]
        hidden = [one for one in objects if one.type == raw.FPDF_PAGEOBJ_TEXT and _is_hidden(one, drawn)]
        for one in hidden:
            page.remove_obj(one)
            one.close()
        text = _text_within(page) if hidden else whole
    if text.split() != whole.split():
        warnings.append(HIDDEN_TEXT)
    return text


def _text_within(page: Any) -> str:
    with closing(page.get_textpage()) as text:
        return str(text.get_text_bounded()).replace(_SOFT_HYPHEN, "").strip()


def _is_hidden(text: Any, drawn: list[Box]) -> bool:
    """White text may lie on something dark, and unpainted text on the scan that it was recognised in."""
    box = text.get_bounds()
    return _is_tiny(text, box) or (_leaves_no_ink(text) and not any(_overlap(box, one) for one in drawn))


def _is_tiny(text: Any, box: Box) -> bool:
    left, bottom, right, top = box
    if top - bottom >= _LEGIBLE_POINTS or right - left < _LINE_POINTS:
        return False
    size, matrix = c_float(), text.get_matrix()
    raw.FPDFTextObj_GetFontSize(text, size)
    return size.value * hypot(matrix.c, matrix.d) < _LEGIBLE_POINTS


def _leaves_no_ink(text: Any) -> bool:
    mode = raw.FPDFTextObj_GetTextRenderMode(text)
    *colour, alpha = channels = [c_uint() for _ in range(4)]
    if mode == raw.FPDF_TEXTRENDERMODE_FILL and raw.FPDFPageObj_GetFillColor(text, *channels):
        return not alpha.value or all(channel.value >= _NEAR_WHITE for channel in colour)
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _overlap(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]
