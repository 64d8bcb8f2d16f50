from PySide6.QtGui import QGuiApplication

from maho.agents.client_config import CLIENTS


def test_each_client_s_config_is_shown_with_its_place_and_copied(browser):
    browser.open_settings("Agents")
    for client in CLIENTS:
        assert browser.control("Client").currentText() == client.name
        assert client.where in browser.text
        browser.click("Copy")
        assert QGuiApplication.clipboard().text() == client.config(browser.profile)
        browser.control("Client").setFocus()
        browser.press("Down")
