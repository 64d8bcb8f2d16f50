"""A real window on a real core, driven as a person would: by what is written on the screen."""

import asyncio
from contextlib import contextmanager

import psutil
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QListWidget, QWidget

from maho.core import Core
from maho.profile.lock import open_profile
from maho.ui.crossing import CoreLink
from maho.ui.shell import Shell

PATIENCE_S = 60

# Chromium can resolve nothing but loopback, so that no test can reach the internet.
# The mapped names are for tests that need sites of their own.
LOOPBACK_ONLY = (
    '--no-proxy-server --host-resolver-rules="MAP *.loopback 127.0.0.1, MAP *.github.io 127.0.0.1,'
    ' MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"'
)


@contextmanager
def running(loop):
    """qasync's callbacks are Qt timers, so they run whenever qtbot waits."""
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(None)


class Browser:
    def __init__(self, qtbot, loop, profile, *, headless=False):
        self._qtbot = qtbot
        self._loop = loop
        self._lock = open_profile(profile)
        self.profile = profile
        self.has_quit = False
        self.core = Core(profile)
        self.link = CoreLink(self.core, loop)
        self.shell = Shell(self.link, headless=headless, on_quit=lambda: setattr(self, "has_quit", True))
        self.core.start()
        if not headless:
            self.shell.open("")
            self.wait(self.window.isActiveWindow)

    def stop(self):
        if not self._lock.closed:
            with self._lock:
                self.wait(self._loop.create_task(self.link.close()).done)
                self.core.stop()
                # What the core said as it stopped must arrive while the link exists.
                self.wait(self._loop.create_task(asyncio.sleep(0)).done)
                self.shell.dispose()
                # Left to the collector, they would be destroyed on whichever thread next runs it.
                shiboken6.delete(self.shell)
                shiboken6.delete(self.link)

    @property
    def window(self):
        return self.shell.window

    @property
    def tab_titles(self):
        bar = self.window.tabs.bar
        return [bar.tabText(index) for index in range(bar.count())]

    @property
    def text(self):
        """What the window's labels say."""
        return "\n".join(label.text() for label in self.window.findChildren(QLabel) if label.isVisible())

    def wait(self, condition):
        """Returns the condition's value, once that is true."""
        values = []
        try:
            self._qtbot.waitUntil(
                lambda: values.append(condition()) or bool(values[-1]), timeout=PATIENCE_S * 1000
            )
        except self._qtbot.TimeoutError:
            raise AssertionError(
                f"Waited in vain. Tabs: {self.tab_titles}. On screen:\n{self.text}"
            ) from None
        return values[-1]

    def expect(self, text):
        self.wait(lambda: text in self.text)

    def controls(self, name):
        """Those on screen with this accessible name, or with this label if they have none."""
        return [
            widget
            for widget in self.window.findChildren(QWidget)
            if widget.isVisible()
            and name == (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
        ]

    def control(self, name):
        def usable(widget):
            # What has just been shown has no size until it is laid out.
            return widget.isEnabled() and not widget.size().isEmpty()

        (found,) = self.wait(lambda: list(filter(usable, self.controls(name))))
        return found

    def click(self, name):
        QTest.mouseClick(self.control(name), Qt.MouseButton.LeftButton)

    def fill(self, name, text):
        field = self.control(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, str(text))

    def press(self, keys):
        QTest.keySequence(self.window.focusWidget(), QKeySequence(keys))

    def visit(self, address):
        self.fill("Address", address)
        self.press("Return")

    def open_settings(self, page):
        self.click("Settings")
        pages = self.window.findChild(QListWidget, "pages")
        (item,) = pages.findItems(page, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(pages.viewport(), Qt.MouseButton.LeftButton, pos=pages.visualItemRect(item).center())

    def turn_mail_on(self):
        self.open_settings("Features")
        self.click("Mail")
        self.expect("The mail helper is ready")

    def fill_account(self, mailbox, password):
        self.click("Add account…")
        self.click("Enter the servers myself")
        self.fill("Email address", mailbox.email)
        self.fill("Password", password)
        self.fill("IMAP server", "localhost")
        self.fill("IMAP port", mailbox.server.port)
        self.fill("CA file", mailbox.ca_file)

    def kill_helper(self):
        """Returns once the window has noticed."""
        self.wait(lambda: self.link.is_ready)
        (process,) = self._helpers()
        with self._qtbot.waitSignal(self.link.changed, timeout=PATIENCE_S * 1000):
            process.kill()
        # That signal may have been an earlier one, with the dead helper still counted as ready.
        self.wait(lambda: not self.link.is_ready or set(self._helpers()) - {process})

    def _helpers(self):
        return filter(self._is_helper, psutil.Process().children())

    def _is_helper(self, process):
        try:
            return str(self.profile.mail_directory) in process.cmdline()
        except psutil.Error:
            return False
