"""The Mail page of a running browser, driven by its keys and by what its rows say."""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QTreeWidgetItemIterator

from maho.profile.settings import MAIL_ENABLED
from maho.supervisor.states import State
from tests.support.desk import adding


class MailPage:
    def __init__(self, browser):
        self.browser = browser
        browser.link.settings.set(MAIL_ENABLED, True)
        self.await_helper()

    def await_helper(self):
        self.browser.wait(lambda: self.browser.link.conditions.helper is State.READY)

    def run(self, coroutine):
        results = []

        async def keep():
            results.append(await coroutine)

        self.browser.wait(self.browser.link.spawn(keep()).done)
        return results[0]

    def ask(self, request):
        return self.run(self.browser.link.ask(request))

    @contextmanager
    def delaying(self, kind):
        """Answers to this kind of request arrive only afterwards. Yields those that are waiting."""
        ask, over, waiting = self.browser.link.ask, asyncio.Event(), []

        async def ask_slowly(request):
            answer = await ask(request)
            if isinstance(request, kind):
                waiting.append(request)
                await over.wait()
            return answer

        with patch.object(self.browser.link, "ask", ask_slowly):
            yield waiting
        over.set()

    def add(self, mailbox, **changes):
        return self.run(self.browser.link.sign_in(adding(mailbox, **changes))).account_id

    def open(self):
        self.browser.click("Mail page")
        self.browser.expect("Up to date")
        # Until the folders were known, the list was of all inboxes.
        self.browser.wait(lambda: self.panes.list.scope == self.panes.listing.scope)
        return self

    @property
    def panes(self):
        return self.browser.window.mail.page.panes

    def rows(self, name="Mail list"):
        """What a screen reader is told of each."""
        return [
            view.model().index(row).data(Qt.ItemDataRole.AccessibleTextRole)
            for view in self.browser.controls(name)
            for row in range(view.model().rowCount())
        ]

    def expect_rows(self, *words, name="Mail list"):
        """One row for each of these, in this order."""

        def fits():
            rows = self.rows(name)
            return len(rows) == len(words) and all(word in row for word, row in zip(words, rows, strict=True))

        self._wait(fits, lambda: self.rows(name))

    def folders(self):
        items = QTreeWidgetItemIterator(self.browser.control("Folders"))
        return [item.value().data(0, Qt.ItemDataRole.AccessibleTextRole) for item in items]

    def expect_folder(self, spoken):
        self._wait(lambda: spoken in self.folders(), self.folders)

    def click_row(self, row, modifier=Qt.KeyboardModifier.NoModifier, name="Mail list"):
        view = self.browser.control(name)
        point = view.visualRect(view.model().index(row)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, point)

    def read(self, words):
        """Opens the mail whose row holds them."""
        found = self.browser.wait(lambda: [n for n, row in enumerate(self.rows()) if words in row])
        self.click_row(found[0])
        self.browser.wait(lambda: self.panes.reader.mail)

    def expect_open(self, subject):
        self.browser.wait(lambda: self.panes.reader.mail and self.panes.reader.mail.subject == subject)

    def expect_body(self, words):
        self._wait(lambda: words in self.body, lambda: self.body)

    @property
    def body(self):
        return "".join(view.toPlainText() for view in self.browser.controls("Mail text"))

    def keys(self, *keys):
        for key in keys:
            self.browser.press(key)

    def tab_stops(self, first, last):
        self.browser.control(first).setFocus()
        names = [first]
        while names[-1] != last and len(names) < 100:
            self.keys("Tab")
            focused = self.browser.window.focusWidget()
            names.append(focused.accessibleName() or focused.text())
        return list(dict.fromkeys(names))

    def type(self, text):
        QTest.keyClicks(self.browser.window.focusWidget(), text)

    def pick(self, key, typed):
        self.keys(key)
        self.type(typed)
        self.keys("Return")

    def go_to(self, folder):
        self.pick("G", folder)

    def attach(self, path):
        self.keys("Ctrl+Shift+F")
        dialog = self.browser.window.findChild(QFileDialog)
        dialog.filesSelected.emit([str(path)])
        dialog.reject()
        self.browser.window.activateWindow()
        self.browser.wait(self.browser.window.isActiveWindow)

    def _wait(self, condition, seen):
        try:
            self.browser.wait(condition)
        except AssertionError as error:
            raise AssertionError(f"{seen()}\n{error}") from None
