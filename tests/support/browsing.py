"""Using web pages in a `Browser`."""

import ssl

import trustme
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtNetwork import QSslCertificate
from PySide6.QtTest import QTest
from PySide6.QtWebEngineCore import QWebEngineProfileBuilder
from PySide6.QtWidgets import QApplication, QMenu

FILLS_THE_PAGE = "style='position: fixed; inset: 0; width: 100%; height: 100%'"
_SPOT = QPoint(50, 50)


def trusted_tls(monkeypatch, *names):
    """A server's context, which a browser trusts if it has not yet opened a web page."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*names).configure_cert(tls)
    create = QWebEngineProfileBuilder.createProfile

    def create_trusting(builder, *arguments):
        builder.setAdditionalTrustedCertificates([QSslCertificate(authority.cert_pem.bytes())])
        return create(builder, *arguments)

    monkeypatch.setattr(QWebEngineProfileBuilder, "createProfile", create_trusting)
    return tls


def button(script):
    return f'<button onclick="{script}" {FILLS_THE_PAGE}>go</button>'


def link(address, attributes=""):
    return f"<a href='{address}' {attributes} {FILLS_THE_PAGE}>go</a>"


def arrive(browser, title):
    browser.wait(lambda: browser.window.windowTitle() == f"{title} – Maho" and browser.controls("Reload"))


def visit(browser, site, *names):
    for name in names:
        browser.visit(f"{site.url}/{name}")
        arrive(browser, name)


def show(browser, site, html):
    site.pages["/page"] = f"<!doctype html><title>page</title>{html}"
    visit(browser, site, "page")


def evaluate(browser, script):
    results = []
    browser.window.tabs.current.page.runJavaScript(script, results.append)
    return browser.wait(lambda: results)[0]


def hover_page(browser):
    """Chromium drops clicks until it has drawn a frame, so the pointer moves until the page feels it."""
    tab = browser.window.tabs.current
    hovered = []

    def is_felt():
        QTest.mouseMove(tab.view.focusProxy(), _SPOT + QPoint(len(hovered) % 2, 0))
        tab.page.runJavaScript("document.documentElement.matches(':hover')", hovered.append)
        return any(hovered)

    browser.wait(is_felt)


def click_page(browser, mouse_button=Qt.MouseButton.LeftButton):
    hover_page(browser)
    QTest.mouseClick(browser.window.tabs.current.view.focusProxy(), mouse_button, pos=_SPOT)


def press_menu_key(widget):
    QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))


def choose(browser, label):
    """From the menu that is open, or about to be."""
    (menu,) = browser.wait(lambda: [one for one in browser.window.findChildren(QMenu) if one.isVisible()])
    menu.setActiveAction({action.text(): action for action in menu.actions()}[label])
    QTest.keyClick(menu, Qt.Key.Key_Return)
    reactivate(browser)


def reactivate(browser):
    """With no window manager, nothing gives the keyboard back after a menu or a dialog."""
    browser.window.activateWindow()
    browser.wait(browser.window.isActiveWindow)
