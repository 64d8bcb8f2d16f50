"""Colours, the style sheet and icons. Light and dark follow the system."""

from functools import cache
from string import Template
from typing import Final

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from resources import ROOT

# Light, then dark.
_COLOURS: Final = {
    "frame": ("#e6e9ef", "#14161a"),
    "page": ("#f6f7f9", "#1b1d22"),
    "surface": ("#ffffff", "#25282f"),
    "hover": ("#f0f2f5", "#30343c"),
    "line": ("#e0e3e9", "#363a44"),
    "edge": ("#c3c9d4", "#4d535f"),
    "faint": ("#868e9c", "#7d8594"),
    "muted": ("#5b6472", "#a4abb8"),
    "text": ("#1c2128", "#e8eaee"),
    "accent": ("#4361d8", "#8ea4ff"),
    "on_accent": ("#ffffff", "#14161a"),
    "ticked": ("#4361d8", "#5875e8"),
    "good": ("#1f9254", "#58c98b"),
    "warning": ("#c27c0e", "#e8b455"),
    "bad": ("#c8372d", "#f58b82"),
    "info_wash": ("#e4eafc", "#2b3454"),
    "good_wash": ("#e0f3e8", "#20392d"),
    "warning_wash": ("#fcf0d6", "#42371f"),
    "bad_wash": ("#fce8e6", "#482a2a"),
}

_Role = QPalette.ColorRole
_PALETTE: Final = {
    "page": (_Role.Window,),
    "surface": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "hover": (_Role.AlternateBase,),
    "edge": (_Role.Mid,),
    "faint": (_Role.PlaceholderText,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "accent": (_Role.Accent, _Role.Highlight, _Role.Link),
    "on_accent": (_Role.HighlightedText,),
}


def follow_system(app: QApplication) -> None:
    QDir.addSearchPath("icons", str(ROOT / "icons"))
    app.setStyle("Fusion")
    app.setWindowIcon(icon("maho"))
    app.styleHints().colorSchemeChanged.connect(lambda scheme: _apply(app, scheme))
    _apply(app, app.styleHints().colorScheme())


@cache
def icon(name: str) -> QIcon:
    """Icons are drawn in one grey that reads on both light and dark."""
    plain = QIcon(f"icons:{name}.svg").pixmap(160)
    result = QIcon(plain)
    faded = QPixmap(plain)
    faded.fill(Qt.GlobalColor.transparent)
    with QPainter(faded) as painter:
        painter.setOpacity(0.35)
        painter.drawPixmap(0, 0, plain)
    # Qt's own disabled look comes out brighter than the original on dark.
    result.addPixmap(faded, QIcon.Mode.Disabled)
    return result


def colour(name: str) -> QColor:
    """For what a style sheet can't reach, such as one row of a list."""
    is_dark = QApplication.palette().window().color() == QColor(_COLOURS["page"][1])
    return QColor(_COLOURS[name][is_dark])


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Sets a property that the style sheet selects by, which reads it only when it polishes."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def _apply(app: QApplication, scheme: Qt.ColorScheme) -> None:
    colours = {name: pair[scheme == Qt.ColorScheme.Dark] for name, pair in _COLOURS.items()}
    palette = QPalette(QColor(colours["surface"]), QColor(colours["page"]))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, QColor(colours[name]))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["faint"]))
    app.setPalette(palette)
    sheets = "".join((ROOT / "styles" / f"{name}.qss").read_text() for name in ("maho", "mail"))
    app.setStyleSheet(Template(sheets).substitute(colours))
