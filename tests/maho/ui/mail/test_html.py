from email.message import EmailMessage
from email.policy import SMTP

import pytest
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from helper.api.limits import LIMITS
from helper.api.mail_page import MailHtml
from tests.support import names

EAGER = """<html><head><base href="{url}/">
<meta http-equiv="refresh" content="0;url={url}/refresh">
<link rel="stylesheet" href="{url}/sheet"><link rel="prefetch" href="{url}/prefetch">
<link rel="preconnect" href="{url}"><link rel="dns-prefetch" href="{url}"><link rel="icon" href="{url}/icon">
<style>@import url({url}/import); @font-face {{ font-family: F; src: url({url}/font) }}
p {{ font-family: F; background: url({url}/css-picture) }}
a {{ display: block; height: 60px; background: #00ff00 }}
</style></head><body>
<a href="{url}/link" ping="{url}/ping" target="_blank">Link</a>
<img src="cid:dot@example.org" width="80" height="60"><img src="{url}/picture"><p>Hello</p>
<script>fetch("{url}/script")</script><script src="{url}/library"></script>
<iframe src="{url}/frame"></iframe><object data="{url}/object"></object><embed src="{url}/embed">
<video src="{url}/video" autoplay></video><form action="{url}/form"><input autofocus></form>
{padding}</body></html>"""


@pytest.fixture
def connections(site):
    """Even those that carry no request."""
    seen = []
    site.verify_request = lambda _, address: seen.append(address) or True
    return seen


def png_of(colour):
    picture, png = QImage(64, 64, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(QColor(colour))
    png.open(QBuffer.OpenModeFlag.WriteOnly)
    picture.save(png, "PNG")
    return png.data().data()


def with_picture(subject, html, colour):
    message = EmailMessage(SMTP)
    message["Subject"] = subject
    message.set_content(html, subtype="html")
    message.add_related(png_of(colour), "image", "png", cid="<dot@example.org>")
    return bytes(message)


def redirect_to(address):
    def answer(handler):
        handler.send_response(302)
        handler.send_header("Location", address)
        handler.end_headers()

    return answer


def serving(content):
    def answer(handler):
        handler.answer()
        handler.wfile.write(content)

    return answer


def colour_at(view, x, y):
    return view.grab().toImage().pixelColor(x, y).name()


@pytest.mark.usefixtures("no_proxy")
def test_html_makes_no_request_until_asked(open_page, site, connections, monkeypatch):
    names.use_in_children(monkeypatch)
    # Past the 2 MB that setHtml takes.
    padding = f"<div hidden>{'padding ' * 300_000}</div>"
    # To the helper, this name is on the internet, and the site's others are this machine.
    url, port = f"http://sender.loopback:{site.server_port}", site.server_port
    nearby = "".join(
        f'<img src="http://{host}:{port}/near">' for host in ("localhost", "inward.test", "a.loopback")
    )
    site.pages["/picture"] = redirect_to(f"http://inward.test:{port}/near")
    site.pages["/css-picture"] = serving(png_of("#ff00ff"))
    other = f'<img src="cid:dot@example.org" width="300" height="99"><img src="{url}/other">'
    page = open_page(
        with_picture("Other", other, "#0000ff"),
        with_picture("Eager", EAGER.format(url=url, padding=nearby + padding), "#ff0000"),
    )
    browser = page.browser
    page.read("Eager")
    view = browser.control("Mail content")
    browser.wait(lambda: (colour_at(view, 200, 40), colour_at(view, 50, 110)) == ("#00ff00", "#ff0000"))
    browser.wait(lambda: not view.page().isLoading())
    assert view.page().profile().isOffTheRecord()
    QTest.mouseMove(view.focusProxy(), QPoint(200, 40))
    browser.expect(f"{url}/link")
    assert not connections

    browser.expect("Pictures are blocked")
    page.keys("Return")
    assert view.hasFocus()
    with monkeypatch.context() as proxied:
        proxied.setenv("https_proxy", site.url)
        page.keys("P")
        browser.expect("can't load them through your system's proxy")
    assert not connections
    page.keys("P")
    browser.wait(lambda: len(site.requests) >= 2 and not view.page().isLoading())
    assert sorted(site.requests) == [("/css-picture", None), ("/picture", None)]
    assert len(connections) == 2
    browser.wait(lambda: "#ff00ff" in {colour_at(view, 200, y) for y in range(140, 220, 10)})

    page.keys("Esc")
    browser.wait(browser.control("Mail list").hasFocus)

    # That was for one mail alone, and so is a picture's Content-ID.
    page.read("Other")
    browser.wait(lambda: colour_at(view, 200, 80) == "#0000ff" and not view.page().isLoading())
    assert len(site.requests) == 2

    # The view holds without the sanitiser too.
    loads = "<style>html { background: #00ffff }</style>" + "".join(
        line for line in EAGER.splitlines() if "<link" not in line or "stylesheet" in line
    ).format(url=url, padding="")
    page.panes.reader.content.body.show_html("none", MailHtml(loads, True, True), remote_pictures=False)
    browser.wait(lambda: colour_at(view, 3, 200) == "#00ffff" and not view.page().isLoading())
    assert (len(site.requests), browser.tab_titles) == (2, ["Mail"])

    page.read("Eager")
    browser.wait(lambda: colour_at(view, 50, 110) == "#ff0000")
    QTest.mouseClick(view.focusProxy(), Qt.MouseButton.RightButton, pos=QPoint(200, 40))
    menu = browser.wait(QApplication.activePopupWidget)
    assert [one.text() for one in menu.actions()] == ["Copy", "Select all", "Copy link address"]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[-1]).center())
    browser.wait(lambda: QApplication.clipboard().text() == f"{url}/link")
    QTest.mouseClick(view.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(200, 40))
    browser.wait(lambda: browser.tab_titles == ["Mail", "link"])
    assert not site.cookies_sent_to("/ping")


def test_an_attached_picture_is_shown_unless_it_is_too_large(open_page):
    message = EmailMessage(SMTP)
    message["Subject"] = "Photos"
    message.set_content("Look.")
    for padding in (0, LIMITS.picture_bytes):
        message.add_attachment(png_of("#ff0000") + bytes(padding), "image", "png", filename=f"{padding}.png")
    page = open_page(bytes(message))
    browser = page.browser
    page.read("Photos")

    browser.click("Show")
    view = browser.control("Mail content")
    browser.wait(lambda: colour_at(view, view.width() // 2, 40) == "#ff0000")

    page.keys("Shift+A", "Right")
    browser.click("Show")
    page.expect_body("It is larger than 3 MiB. Save it")
    browser.click("Back to the mail")
    page.expect_body("Look.")
