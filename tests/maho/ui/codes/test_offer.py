"""The real window, Dovecot, and sites on loopback with certificates from a test authority."""

from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtTest import QTest

from helper.api.presence import FindSiteCode
from helper.api.reads import ListAccounts
from maho.profile.settings import MAIL_ENABLED
from maho.ui.codes.field import FieldWatch
from maho.ui.codes.offer import CodeOffer
from maho.ui.widgets.pill import Pill
from tests.support.accessibility import barriers
from tests.support.browsing import trusted_tls
from tests.support.desk import adding
from tests.support.mails import delivered_code
from tests.support.website import Website

BANK = "bank.loopback"
OFFER = f"Fill code from login@{BANK}"
MARKED = '<input autocomplete="one-time-code">'
SITES = [
    BANK,
    f"www.{BANK}",
    "xn--bnk-6cd.loopback",
    f"{BANK}.crook.loopback",
    "ann.github.io",
    "bob.github.io",
]
SITES += [f"{name}.loopback" for name in ("failed", "forged", "stale")]
VALUES = "[...document.querySelectorAll('input')].map(input => input.value).join()"


class HastyClick(QObject):
    """Lands on the button the moment that it next appears."""

    def __init__(self, button):
        super().__init__(button)
        self.has_clicked = False
        button.installEventFilter(self)

    def eventFilter(self, button, event):
        if event.type() == QEvent.Type.ShowToParent and not self.has_clicked:
            self.has_clicked = True
            QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        return False


class Visitor:
    def __init__(self, browser, site, mailbox):
        self.browser, self.site, self.mailbox = browser, site, mailbox
        self.visits = 0

    @property
    def page(self):
        return self.browser.window.tabs.current.page

    @property
    def field(self):
        return self.page.findChild(FieldWatch).field

    @property
    def button(self):
        return self.browser.window.findChild(CodeOffer).findChild(Pill)

    def ask(self, request):
        task = self.browser.link.spawn(self.browser.link.ask(request))
        self.browser.wait(task.done)
        return task.result()

    def run(self, script):
        """In the page's own world."""
        results = []
        self.page.runJavaScript(script, 0, results.append)
        return self.browser.wait(lambda: results)[0]

    def address(self, host, html, site=None):
        site = site or self.site
        self.visits += 1
        site.pages[f"/{self.visits}"] = f"<body onload='document.title = {self.visits}'>{html}"
        return f"{site.url.replace('localhost', host)}/{self.visits}"

    def open(self, host, html=MARKED, site=None):
        self.browser.visit(self.address(host, html, site))
        self.browser.wait(lambda: self.browser.tab_titles == [str(self.visits)])
        self.focus()

    def focus(self, index=0):
        self.run(f"document.querySelectorAll('input')[{index}]?.focus()")
        self.settle()

    def settle(self):
        """Returns once the script has reported what the page did before."""
        self.run("window.settled = false; setTimeout(() => setTimeout(() => window.settled = true, 30))")
        self.browser.wait(lambda: self.run("window.settled"))

    def deliver(self, code):
        self.mailbox.append(delivered_code(code, BANK))

    def expect(self, values):
        self.browser.wait(lambda: self.run(VALUES) == values)


@pytest.fixture
def visitor(browser, mailbox, monkeypatch):
    tls = trusted_tls(monkeypatch, *SITES)
    mailbox.deliver_many(
        [
            delivered_code("135791", BANK),
            delivered_code("246802", "ann.github.io"),
            delivered_code("357913", "failed.loopback", dmarc="fail"),
            b"Received: from crook.loopback by mx.example.net\r\n"
            + delivered_code("468024", "forged.loopback"),
        ]
    )
    mailbox.append(
        delivered_code("579135", "stale.loopback"), received=datetime.now(UTC) - timedelta(hours=1)
    )
    browser.link.settings.set(MAIL_ENABLED, True)
    browser.wait(lambda: browser.link.conditions.helper == "ready")
    with Website(tls) as site:
        visitor = Visitor(browser, site, mailbox)
        visitor.ask(adding(mailbox))
        browser.wait(lambda: visitor.ask(ListAccounts()).accounts[0].state == "ok")
        yield visitor


def test_it_fills_at_a_click_and_the_page_notices_nothing_before(browser, visitor):
    browser.window.resize(720, 480)
    visitor.open(f"www.{BANK}", f"<input name=user>{MARKED}")
    assert visitor.field is None
    visitor.run(
        "seen = []; for (const e of ['resize', 'blur', 'input']) addEventListener(e, () => seen.push(e))"
    )
    visitor.focus(1)
    browser.wait(visitor.button.isVisible)
    assert browser.control(OFFER).width() < browser.control("Address").width()
    assert not barriers(browser.window)
    assert visitor.run("[seen.length, typeof mahoCodeField, typeof qt].join()") == "0,undefined,undefined"
    assert visitor.run(VALUES) == ","
    browser.click(OFFER)
    visitor.expect(",135791")
    assert visitor.run("seen.join()") == "input"

    # A code is filled once, and the next is offered as it arrives, though not to a click that was on its way.
    visitor.open(BANK, "<p>" + "<span><input maxlength=1></span>" * 6)
    hasty = HastyClick(visitor.button)
    visitor.run("keys = []; addEventListener('keydown', (event) => keys.push(event.key.toLowerCase()))")
    browser.press("Ctrl+Shift+L")
    visitor.deliver("680246")
    browser.control(OFFER)
    assert hasty.has_clicked
    assert visitor.run(VALUES) == ",,,,,"
    browser.press("Ctrl+Shift+L")
    visitor.expect("6,8,0,2,4,6")
    assert not visitor.run("keys.includes('l')")

    fields = {
        "<input name=otp>": True,
        "<input id=verificationCode type=tel>": True,
        "<label>Enter the code <input></label>": True,
        "<input name=zip_code>": False,
        "<input placeholder='Promo code'>": False,
        "<input aria-label='Security code' autocomplete=cc-csc>": False,
        "<input type=password name=passcode>": False,
    }
    visitor.open(BANK, "".join(f"<div><div><div><div>{html}</div></div></div></div>" for html in fields))
    for index, (html, is_for_codes) in enumerate(fields.items()):
        visitor.focus(index)
        assert bool(visitor.field) == is_for_codes, html


def test_no_other_page_gets_it(browser, visitor, site):
    for host in SITES[2:]:
        visitor.open(host)
        found = visitor.ask(FindSiteCode(browser.wait(lambda: visitor.field).host)).found
        assert bool(found) == (host == "ann.github.io"), host
        if found:
            browser.control("Fill code from login@ann.github.io")
        else:
            assert not visitor.button.isVisible()

    visitor.open(BANK, site=site)
    assert visitor.field is None
    frame = visitor.address(BANK, f"{MARKED}<script>document.querySelector('input').focus()</script>")
    for host in (BANK, SITES[3]):
        visitor.open(host, f"<iframe src='{frame}'></iframe>")
        assert visitor.run("document.activeElement.tagName") == "IFRAME"
        assert visitor.field is None

    # The page leaves between the offer and the click, and between the click and the fill.
    visitor.open(BANK)
    browser.control(OFFER)
    offered = visitor.field
    visitor.page.setUrl(QUrl(visitor.address(SITES[3], MARKED)))
    browser.wait(lambda: browser.tab_titles == [str(visitor.visits)])
    visitor.focus()
    browser.press("Ctrl+Shift+L")
    assert not visitor.button.isVisible()
    outcomes = []
    visitor.page.findChild(FieldWatch).fill(offered, ["135791"], outcomes.append)
    assert browser.wait(lambda: outcomes) == [False]
    assert visitor.run(VALUES) == ""
