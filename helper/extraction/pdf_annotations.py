"""What was typed onto a PDF page: filled form fields and notes, which aren't part of its text."""

from collections.abc import Callable
from ctypes import POINTER, cast, create_string_buffer
from typing import Any, Final

from pypdfium2 import raw

from helper.extraction.model import HIDDEN_TEXT
from helper.extraction.pdf_hidden import overlap

_UNSHOWN: Final = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED_FIELDS: Final = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
# A person doesn't see a field's name, so it gets little room.
_NAME_CHARS: Final = 40


def annotation_lines(page: Any, warnings: list[str]) -> list[str]:
    lines = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        line, is_shown = _line(page.formenv, annotation), _is_shown(page, annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if line and is_shown:
            lines.append(line)
        elif line:
            warnings.append(HIDDEN_TEXT)
    return list(dict.fromkeys(lines))


def _line(form: Any, annotation: Any) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        note = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        return note and f"Note: {note}"
    if subtype != raw.FPDF_ANNOT_WIDGET or not form:
        return ""
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    if not value or (value == "Off" and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED_FIELDS):
        return ""
    return f"{_string(raw.FPDFAnnot_GetFormFieldName, form, annotation)[-_NAME_CHARS:]}: {value}"


def _is_shown(page: Any, annotation: Any) -> bool:
    place = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, place)
    (left, right), (bottom, top) = sorted((place.left, place.right)), sorted((place.bottom, place.top))
    is_on_page = left < right and bottom < top and overlap((left, bottom, right, top), page.get_bbox())
    return is_on_page and not raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """PDFium first says how many bytes it needs, and then fills them."""
    buffer = create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, cast(buffer, POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
