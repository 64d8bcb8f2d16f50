from email.message import EmailMessage
from email.policy import SMTP

import pytest
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from helper.api.mail_page import MailHtml
from tests.support.mails import mail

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


def with_picture(html):
    picture, png = QImage(4, 4, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(QColor("#ff0000"))
    png.open(QBuffer.OpenModeFlag.WriteOnly)
    picture.save(png, "PNG")
    message = EmailMessage(SMTP)
    message["Subject"] = "Eager"
    message.set_content(html, subtype="html")
    message.add_related(png.data().data(), "image", "png", cid="<dot@example.org>")
    return bytes(message)


def colour_at(view, x, y):
    return view.grab().toImage().pixelColor(x, y).name()


def test_html_makes_no_request_until_asked(open_page, site, connections, qtbot):
    # Past the 2 MB that setHtml takes.
    padding = f"<div hidden>{'padding ' * 300_000}</div>"
    page = open_page(
        mail("Other", html=f'<p style="background: #0000ff; height: 99px"><img src="{site.url}/other">'),
        with_picture(EAGER.format(url=site.url, padding=padding)),
    )
    browser = page.browser
    page.read("Eager")
    view = browser.control("Mail content")
    browser.wait(lambda: (colour_at(view, 200, 40), colour_at(view, 50, 110)) == ("#00ff00", "#ff0000"))
    browser.wait(lambda: not view.page().isLoading())
    assert view.page().profile().isOffTheRecord()
    QTest.mouseMove(view.focusProxy(), QPoint(200, 40))
    browser.expect(f"{site.url}/link")
    assert not connections

    browser.expect("Pictures are blocked")
    page.keys("Return")
    assert view.hasFocus()
    page.keys("P")
    browser.wait(lambda: len(site.requests) >= 2 and not view.page().isLoading())
    assert sorted(site.requests) == [("/css-picture", None), ("/picture", None)]

    page.keys("Esc")
    browser.wait(browser.control("Mail list").hasFocus)

    # That was for one mail alone.
    page.read("Other")
    browser.wait(lambda: colour_at(view, 200, 80) == "#0000ff" and not view.page().isLoading())
    assert len(site.requests) == 2

    # The view holds without the sanitiser too.
    loads = "<style>html { background: #00ffff }</style>" + "".join(
        line for line in EAGER.splitlines() if "<link" not in line or "stylesheet" in line
    ).format(url=site.url, padding="")
    page.panes.reader.content.body.show_html("none", MailHtml(loads, True, True), remote_pictures=False)
    browser.wait(lambda: colour_at(view, 3, 200) == "#00ffff" and not view.page().isLoading())
    assert (len(site.requests), browser.tab_titles) == (2, ["Mail"])

    page.read("Eager")
    browser.wait(lambda: colour_at(view, 50, 110) == "#ff0000")
    QTest.mouseClick(view.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(200, 40))
    browser.wait(lambda: browser.tab_titles == ["Mail", "link"])
    assert not site.cookies_sent_to("/ping")
