"""A DOCX's text. python-docx's own `text` would keep hidden runs, and lose text boxes and insertions."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any, Final

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from helper.extraction.model import HIDDEN_TEXT
from helper.extraction.tables import table_row

_MARGINS: Final = (
    RELATIONSHIP_TYPE.HEADER,
    RELATIONSHIP_TYPE.FOOTER,
    RELATIONSHIP_TYPE.FOOTNOTES,
    RELATIONSHIP_TYPE.ENDNOTES,
    RELATIONSHIP_TYPE.COMMENTS,
)
_CHARACTERS: Final = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, what a tracked change took away, and the second copy of a text box.
_UNSHOWN: Final = ("pPr", "rPr", "del", "moveFrom", "Fallback")
_TINY_HALF_POINTS: Final = ("0", "1", "2", "3")
_CELL_WRAPPERS: Final = (qn("w:sdt"), qn("w:sdtContent"), qn("w:customXml"))
_MOST_COLUMNS: Final = 63  # Word's own limit.
_HEADING: Final = re.compile(r"Heading([1-6])")


def word_text(content: bytes, warnings: list[str]) -> str:
    document = docx.Document(BytesIO(content))
    margins = [
        parse_xml(link.target_part.blob) for link in document.part.rels.values() if link.reltype in _MARGINS
    ]
    writer = _Writer(document, warnings)
    texts = (writer.text(root).strip("\n") for root in (document.element.body, *margins))
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(dict.fromkeys(texts))).strip()


class _Writer:
    def __init__(self, document: Any, warnings: list[str]) -> None:
        self._document = document
        self._warnings = warnings
        styles = document.styles.element.iterchildren(qn("w:style"))
        self._hiding_styles = {style.get(qn("w:styleId")) for style in styles if _hides(style)}

    def text(self, element: Any) -> str:
        name = str(element.tag).rpartition("}")[2]
        if name == "t":
            return element.text or ""
        if name in _CHARACTERS or name in _UNSHOWN:
            return _CHARACTERS.get(name, "")
        if name == "tr":
            return self._row(element)
        inner = "".join(map(self.text, element))
        if name == "r" and inner.strip() and self._is_hidden(element):
            self._warnings.append(HIDDEN_TEXT)
            return ""
        if name == "hyperlink" and inner and (link := self._address(element)) not in inner:
            return f"{inner} <{link}>"
        if name == "comment" and inner.strip():
            return f"Comment by {element.get(qn('w:author')) or 'someone'}: {inner}"
        if name == "p":
            return f"{_marker(element)}{inner}\n" if inner.strip() else "\n"
        return inner

    def _row(self, row: Any) -> str:
        """Empty, skipped and merged cells keep their places, so that each value stays in its column."""
        cells = [""] * _columns(row, "w:trPr", "w:gridBefore")
        for cell in _cells(row):
            cells.append(" ".join(self.text(cell).split()))
            cells += [""] * (_columns(cell, "w:tcPr", "w:gridSpan") - 1)
        return table_row(cells) + "\n"

    def _is_hidden(self, run: Any) -> bool:
        if (hides := _hides(run)) is not None:
            return hides
        styles = {_value(run, "w:rPr", "w:rStyle"), _value(run.getparent(), "w:pPr", "w:pStyle")}
        return bool(styles & self._hiding_styles)

    def _address(self, link: Any) -> str:
        """Each part numbers its own links, and only the body's are looked up."""
        target = self._document.part.rels.get(link.get(qn("r:id")))
        in_body = link.getroottree().getroot() is self._document.element
        return target.target_ref if in_body and target and target.is_external else ""


def _cells(parent: Any) -> Iterator[Any]:
    for child in parent:
        if child.tag == qn("w:tc"):
            yield child
        elif child.tag in _CELL_WRAPPERS:
            yield from _cells(child)


def _columns(owner: Any, group: str, name: str) -> int:
    count = _value(owner, group, name) or ""
    return min(int(count), _MOST_COLUMNS) if count.isdecimal() else 0


def _hides(owner: Any) -> bool | None:
    """Whether a run's or a style's own properties hide it, if they say."""
    if _value(owner, "w:rPr", "w:sz") in _TINY_HALF_POINTS:
        return True
    vanish = _value(owner, "w:rPr", "w:vanish")
    return None if vanish is None else vanish not in ("0", "false", "off")


def _marker(paragraph: Any) -> str:
    style = _value(paragraph, "w:pPr", "w:pStyle") or ""
    if heading := _HEADING.fullmatch(style):
        return "#" * int(heading[1]) + " "
    is_item = style.startswith(("ListBullet", "ListNumber")) or _value(paragraph, "w:pPr", "w:numPr") == ""
    return "- " * is_item


def _value(owner: Any, group: str, name: str) -> str | None:
    """A property's value: empty if it is there without one."""
    properties = owner.find(qn(group))
    found = None if properties is None else properties.find(qn(name))
    return None if found is None else str(found.get(qn("w:val"), ""))
