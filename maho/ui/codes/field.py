"""A page's one-time-code field. `resources/scripts/code-field.js` is the other half."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Final

from PySide6.QtCore import QFile, QObject, QUrl, Signal, Slot
from PySide6.QtWebChannel import QWebChannel
from PySide6.QtWebEngineCore import QWebEnginePage

from maho.ui.browser.identity import origin_of
from maho.ui.browser.scripts import World, inject, script_source

_WORLD: Final = World.ApplicationWorld


@dataclass(frozen=True)
class CodeField:
    # Random, and known to one document alone.
    name: str
    origin: str
    boxes: int
    # Of the first box. Negative if it has none.
    max_length: int

    @property
    def host(self) -> str:
        return QUrl(self.origin).host(QUrl.ComponentFormattingOption.FullyEncoded)

    def pieces(self, code: str) -> list[str]:
        """What goes into each box, or nothing if the code can't be for this field."""
        bare = re.sub(r"[\s-]", "", code)
        if self.boxes > 1:
            return list(bare) if len(bare) == self.boxes else []
        return [form for form in (code, bare) if not 0 <= self.max_length < len(form)][:1]


class _Reports(QObject):
    """All that the script can reach. It answers nothing."""

    def __init__(self, listener: Callable[[CodeField | None], None], parent: QObject) -> None:
        super().__init__(parent)
        self._listener = listener

    @Slot(str, str, int, int)
    def report(self, name: str, origin: str, boxes: int, max_length: int) -> None:
        self._listener(CodeField(name, origin, boxes, max_length) if name else None)


class FieldWatch(QObject):
    changed = Signal()

    def __init__(self, page: QWebEnginePage) -> None:
        super().__init__(page)
        self._page = page
        self._reported: CodeField | None = None
        channel = QWebChannel(self)
        channel.registerObject("field", _Reports(self._note, channel))
        page.setWebChannel(channel, _WORLD.value)
        inject(page, _source(), _WORLD, in_frames=False)
        page.urlChanged.connect(self.changed)
        page.renderProcessTerminated.connect(lambda *_: self._note(None))

    @property
    def field(self) -> CodeField | None:
        """The one in focus, while the address that the browser itself knows is of its origin, and secure."""
        field, url = self._reported, self._page.url()
        if field and url.scheme() == "https" and origin_of(url) == origin_of(QUrl(field.origin)):
            return field
        return None

    def fill(self, field: CodeField, pieces: list[str], done: Callable[[bool], None]) -> None:
        arguments = json.dumps([field.name, field.origin, pieces])
        self._page.runJavaScript(
            f"mahoCodeField.fill(...{arguments})", _WORLD.value, lambda result: done(result is True)
        )

    def _note(self, field: CodeField | None) -> None:
        self._reported = field
        self.changed.emit()


@cache
def _source() -> str:
    library = QFile(":/qtwebchannel/qwebchannel.js")
    library.open(QFile.OpenModeFlag.ReadOnly)
    return library.readAll().toStdString() + script_source("code-field")
