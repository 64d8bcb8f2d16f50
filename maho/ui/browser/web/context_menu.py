"""The menu for whatever was right-clicked in a page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWebEngineCore import QWebEngineContextMenuRequest, QWebEnginePage

from maho.ui.browser.commands import Commands
from maho.ui.browser.identity import WEB_SCHEMES
from maho.ui.browser.web_tab import WebTab
from maho.ui.widgets.menus import Entry
from maho.ui.widgets.text import one_line

_Action = QWebEnginePage.WebAction
_Media = QWebEngineContextMenuRequest.MediaType


def entries_for(tab: WebTab, commands: Commands, search: Callable[[str], None]) -> list[Entry]:
    clicked = tab.view.lastContextMenuRequest()
    entries: list[Entry] = []

    def offer(*choices: tuple[str, QWebEnginePage.WebAction]) -> None:
        entries.extend([*((label, partial(tab.act, action)) for label, action in choices), None])

    if clicked.linkUrl().scheme() in WEB_SCHEMES:
        offer(("Open link in new tab", _Action.OpenLinkInNewTab), ("Save link", _Action.DownloadLinkToDisk))
    if not clicked.linkUrl().isEmpty():
        offer(("Copy link", _Action.CopyLinkToClipboard))
    if clicked.mediaType() == _Media.MediaTypeImage:
        offer(
            ("Save image", _Action.DownloadImageToDisk),
            ("Copy image", _Action.CopyImageToClipboard),
            ("Copy image address", _Action.CopyImageUrlToClipboard),
        )
    if clicked.mediaType() in (_Media.MediaTypeVideo, _Media.MediaTypeAudio):
        offer(
            ("Save media", _Action.DownloadMediaToDisk),
            ("Copy media address", _Action.CopyMediaUrlToClipboard),
        )
    if clicked.isContentEditable():
        offer(("Undo", _Action.Undo), ("Redo", _Action.Redo))
        offer(("Cut", _Action.Cut), ("Copy", _Action.Copy), ("Paste", _Action.Paste))
        offer(("Select all", _Action.SelectAll))
    elif words := clicked.selectedText().strip():
        offer(("Copy", _Action.Copy))
        entries.append((f"Search for “{one_line(words, 30)}”", partial(search, words)))
    return entries or [
        commands.back,
        commands.forward,
        commands.reload,
        None,
        commands.star,
        commands.save_page,
    ]
