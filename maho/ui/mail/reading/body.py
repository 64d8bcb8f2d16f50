"""A mail's content as text or as HTML, and the address of the link under the pointer."""

from typing import TYPE_CHECKING, Final

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from helper.api.mail_page import MailHtml
from helper.api.reads import Picture
from maho.ui.browser.identity import WEB_SCHEMES
from maho.ui.browser.link_label import LinkLabel
from maho.ui.crossing import CoreLink
from maho.ui.mail.reading.text_view import TextView
from maho.ui.widgets.work import let_window_respond

if TYPE_CHECKING:
    from maho.ui.mail.reading.html_view import HtmlView

_FOLLOWED: Final = (*WEB_SCHEMES, "mailto")
_LEAST_HEIGHT: Final = 96
# On white, as what shows through a picture was meant to be.
_PICTURE: Final = (
    '<img src="{source}" alt="This picture is damaged. Save it to look at it." style="display: block;'
    ' margin: 12px auto; max-height: calc(100vh - 24px); background: white; color: black">'
)


class Body(QStackedWidget):
    # With a web or mailto: address.
    link_clicked = Signal(str)

    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        self.text = TextView()
        self._html: HtmlView | None = None
        self._address = LinkLabel(self)
        self._adopt(self.text)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(_LEAST_HEIGHT)

    def show_text(self, text: str, *, as_source: bool = False) -> None:
        if self._html:
            self._html.clear()
        self.text.show_text(text, as_source=as_source)
        self._bring_forward(self.text)

    async def start_engine(self) -> None:
        """In steps, between which the window responds. Plain mail never needs it."""
        if self._html is None:
            from maho.ui.mail.reading.html_view import HtmlView

            await let_window_respond()
            self._html = HtmlView(self._link)
            self._adopt(self._html)
            await let_window_respond()

    def show_html(self, email_id: str, html: MailHtml, *, remote_pictures: bool) -> None:
        assert self._html, "start_engine comes first"
        self.text.show_text("")
        self._html.show_html(email_id, html, remote_pictures)
        self._bring_forward(self._html)

    async def show_picture(self, email_id: str, picture: Picture) -> None:
        """Through the web engine, so that a stranger's bytes are decoded in its sandbox and not here."""
        await self.start_engine()
        markup = _PICTURE.format(source=f"data:{picture.type};base64,{picture.base64}")
        html = MailHtml(markup, has_remote_pictures=False, sets_colours=False)
        self.show_html(email_id, html, remote_pictures=False)

    def _adopt(self, view: "TextView | HtmlView") -> None:
        self.addWidget(view)
        view.link_clicked.connect(self._clicked)
        view.link_hovered.connect(self._address.show_link)

    def _bring_forward(self, view: "TextView | HtmlView") -> None:
        self._address.hide()
        self.setCurrentWidget(view)
        self.setFocusProxy(view)

    def _clicked(self, url: QUrl) -> None:
        if url.isValid() and url.scheme() in _FOLLOWED:
            self.link_clicked.emit(url.toEncoded().toStdString())
