import socket

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from maho.profile.settings import HTTP_ENABLED, HTTP_PORT, HTTP_RATE_PER_MINUTE
from tests.support.maho import free_port, is_listening


def enter(browser, setting, value):
    browser.fill(setting.label, value)
    browser.press("Return")
    assert browser.core.settings[setting] == value


def test_the_switch_opens_and_closes_the_chosen_port(browser):
    browser.open_settings("Agents")
    port = free_port()
    enter(browser, HTTP_PORT, port)
    enter(browser, HTTP_RATE_PER_MINUTE, 30)
    assert not is_listening(port)

    browser.click(HTTP_ENABLED.label)
    browser.expect(f"MCP is at http://localhost:{port}/api/mcp")
    browser.wait(lambda: is_listening(port))

    browser.click(HTTP_ENABLED.label)
    browser.wait(lambda: not is_listening(port) and "MCP is at" not in browser.text)


def test_a_port_in_use_is_explained_until_another_is_chosen(browser):
    browser.open_settings("Agents")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        enter(browser, HTTP_PORT, taken.getsockname()[1])
        browser.click(HTTP_ENABLED.label)
        problem = browser.wait(lambda: browser.core.http_problem)
        browser.expect(problem)
        assert "MCP is at" not in browser.text

        enter(browser, HTTP_PORT, free_port())
        browser.expect("MCP is at")
        assert problem not in browser.text


def test_scrolling_over_the_port_leaves_it_alone(browser):
    browser.open_settings("Agents")
    port = free_port()
    enter(browser, HTTP_PORT, port)
    at, notch = QPointF(5, 5), QPoint(0, -120)
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(at, at, QPoint(), notch, *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(browser.control(HTTP_PORT.label), wheel)
    assert browser.core.settings[HTTP_PORT] == port
