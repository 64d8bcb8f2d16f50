"""Which of a PDF page's text a person wouldn't see."""

from ctypes import c_float, c_int, c_uint
from functools import cache
from math import hypot
from typing import Any, Final

from pypdfium2 import raw

_NEAR_WHITE: Final = 247
_LEGIBLE_POINTS: Final = 2
# Some fonts misstate their size. In those, this tells a tiny line from a full stop.
_LINE_POINTS: Final = 20
_THUMBNAIL_PIXELS: Final = 500

Box = tuple[float, float, float, float]


def hidden_text_objects(page: Any) -> list[Any]:
    """White text may lie on something dark, and unpainted text on the scan that it was recognised in."""
    objects = list(page.get_objects(max_depth=1))
    pictures = [one.get_bounds() for one in objects if any(map(_is_picture, _parts(page, one)))]
    grounds = [one.get_bounds() for one in objects if any(map(_is_ground, _parts(page, one)))]
    fills = [one.get_bounds() for one in objects if any(map(_is_filled_path, _parts(page, one)))]
    thumbnail = cache(lambda: page.render(_THUMBNAIL_PIXELS / max(page.get_size()), grayscale=True))

    def is_hidden(text: Any) -> bool:
        box, mode = text.get_bounds(), raw.FPDFTextObj_GetTextRenderMode(text)
        is_filled = mode == raw.FPDF_TEXTRENDERMODE_FILL
        if _is_tiny(text, box):
            return True
        is_white, is_clear = _fill(text)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or (is_filled and is_clear):
            return not any(overlap(box, one) for one in pictures)
        if not (is_filled and is_white) or any(overlap(box, one) for one in grounds):
            return False
        # PDFium reports a gradient as a white fill, so only drawing the page tells them apart.
        return not (any(overlap(box, one) for one in fills) and _is_tinted(page, thumbnail(), box))

    return [one for one in objects if one.type == raw.FPDF_PAGEOBJ_TEXT and is_hidden(one)]


def overlap(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def _parts(page: Any, drawn: Any) -> list[Any]:
    return list(page.get_objects(form=drawn)) if drawn.type == raw.FPDF_PAGEOBJ_FORM else [drawn]


def _is_picture(drawn: Any) -> bool:
    return bool(drawn.type == raw.FPDF_PAGEOBJ_IMAGE)


def _is_ground(drawn: Any) -> bool:
    """Whether white text could show against it."""
    if _is_filled_path(drawn):
        return not any(_fill(drawn))
    return drawn.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING)


def _is_filled_path(drawn: Any) -> bool:
    fill_mode = c_int()
    is_path = raw.FPDFPath_GetDrawMode(drawn, fill_mode, c_int())
    return bool(is_path) and fill_mode.value != raw.FPDF_FILLMODE_NONE


def _is_tinted(page: Any, thumbnail: Any, box: Box) -> bool:
    """Whether the page is darker than white at every corner of the box."""
    positions = thumbnail.get_posconv(page)
    corners = (positions.to_bitmap(x, y) for x in box[::2] for y in box[1::2])
    return all(
        0 <= x < thumbnail.width
        and 0 <= y < thumbnail.height
        and thumbnail.buffer[y * thumbnail.stride + x] < _NEAR_WHITE
        for x, y in corners
    )


def _fill(drawn: Any) -> tuple[bool, bool]:
    """Whether it is filled in white, and whether transparently."""
    *colour, alpha = channels = [c_uint() for _ in range(4)]
    if not raw.FPDFPageObj_GetFillColor(drawn, *channels):
        return False, False
    return all(channel.value >= _NEAR_WHITE for channel in colour), not alpha.value


def _is_tiny(text: Any, box: Box) -> bool:
    left, bottom, right, top = box
    if top - bottom >= _LEGIBLE_POINTS or right - left < _LINE_POINTS:
        return False
    size, matrix = c_float(), text.get_matrix()
    raw.FPDFTextObj_GetFontSize(text, size)
    return size.value * hypot(matrix.c, matrix.d) < _LEGIBLE_POINTS
