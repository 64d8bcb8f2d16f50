import json

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from maho.profile.sockets import connect


def launch_again(browser, address):
    with connect(browser.profile.window_socket) as link:
        link.sendall(json.dumps(address).encode() + b"\n")


def visible_windows():
    return [window for window in QApplication.topLevelWidgets() if window.isVisible()]


def test_headless_shows_a_window_for_a_launch_and_goes_back(start_browser, site):
    browser = start_browser(headless=True)
    assert visible_windows() == []
    for name in ("one", "two"):
        launch_again(browser, f"{site.url}/{name}")
        (window,) = browser.wait(visible_windows)
        browser.wait(lambda name=name: browser.tab_titles[-1:] == [name])
        window.close()
        assert not browser.has_quit


def test_without_a_tray_closing_the_window_quits_even_with_mail_on(browser):
    browser.turn_mail_on()
    browser.window.close()
    assert browser.has_quit


def test_the_tray_menu(start_browser):
    browser = start_browser(headless=True)
    actions = {action.text(): action for action in browser.shell.tray.contextMenu().actions()}
    actions["Open"].trigger()
    assert visible_windows() == [browser.window]
    assert browser.tab_titles == ["New tab"]
    actions["Settings"].trigger()
    assert browser.tab_titles == ["Settings"]
    actions["Quit"].trigger()
    assert browser.has_quit


def test_the_desktops_quit_is_a_request(qapp, qtbot):
    with qtbot.waitSignal(qapp.quit_requested):
        qapp.sendEvent(qapp, QEvent(QEvent.Type.Quit))
