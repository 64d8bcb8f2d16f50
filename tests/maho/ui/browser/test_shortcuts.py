from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from tests.support.mail_page import MailPage


def keys_of(actions):
    return [keys.toString() for action in actions for keys in action.shortcuts()]


def repeated(keys):
    return [key for key, times in Counter(keys).items() if times > 1]


def test_no_keys_have_two_meanings(browser):
    """Qt runs neither command then. A native tab may have those of a command that only web pages have."""
    window = browser.window
    assert not repeated(keys_of(window.actions()))
    MailPage(browser)
    window.open_mail()
    browser.wait(lambda: browser.tab_titles == ["Mail"])
    live = [action for action in window.actions() if action.isEnabled()]
    local = [
        action
        for action in window.tabs.current.findChildren(QAction)
        if action.shortcutContext() == Qt.ShortcutContext.WidgetWithChildrenShortcut
    ]
    assert local
    assert not repeated(keys_of(live + local))
