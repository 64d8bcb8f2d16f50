"""A command lands on the mail that the person sees it aimed at."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from helper.api.letters import StartLetter
from helper.api.mail_page import ListOrder, MailsAt
from tests.support.mails import mail

LEFT, RIGHT, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


def drag_to(page, folder, source):
    """Whether it was taken. The offscreen platform carries no drags, so the tree is sent their events."""
    tree, carried = page.panes.sidebar.tree, QMimeData()
    (item,) = tree.findItems(folder, Qt.MatchFlag.MatchRecursive)
    point = QPointF(tree.visualItemRect(item).center())
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(point, Qt.DropAction.MoveAction, carried, LEFT, PLAIN)
        event.source = lambda: source
        QApplication.sendEvent(tree.viewport(), event)
        if kind is not QDropEvent and not event.isAccepted():
            return False
    return True


def star_of(view, row):
    return view.itemDelegate().star_area(view.visualRect(view.model().index(row))).center()


def starred(page):
    return ["starred" in row for row in page.rows()]


def test_commands_land_on_the_mail_in_sight(open_page):
    page = open_page(
        mail("Alone"),
        mail("Lease", message_id="<lease@example.org>"),
        mail("Re: Lease", in_reply_to="<lease@example.org>"),
    )
    browser, view = page.browser, page.panes.list

    def open_the_older_from_the_thread():
        page.click_row(0)
        page.expect_open("Re: Lease")
        page.expect_rows("Re: ", "Lease", name="Thread")
        page.click_row(1, name="Thread")
        page.expect_open("Lease")

    # A star is clicked without selecting its row.
    page.read("Re: Lease")
    QTest.mouseClick(view.viewport(), LEFT, pos=star_of(view, 2))
    assert view.selected == [range(1)]
    browser.wait(lambda: starred(page) == [False, False, True])

    # A row's menu is about that row, even from its star.
    open_the_older_from_the_thread()
    point = star_of(view, 0)
    QTest.mouseClick(view.viewport(), RIGHT, pos=point)
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = browser.wait(QApplication.activePopupWidget)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(page.panes.commands.archive).center())
    page.expect_rows(", Lease", "Alone")
    browser.window.activateWindow()
    browser.wait(browser.window.isActiveWindow)
    page.keys("Z")
    page.expect_rows("Re: Lease", "Lease", "Alone")
    assert starred(page) == [False, False, True]

    # So is a drag.
    open_the_older_from_the_thread()
    QTest.mousePress(view.viewport(), LEFT, pos=QPoint(60, 20))
    assert not drag_to(page, "Archive", source=None)
    assert not drag_to(page, "Outbox", source=view)
    assert drag_to(page, "Archive", source=view)
    QTest.mouseRelease(view.viewport(), LEFT, pos=QPoint(-9, -9))
    page.expect_rows(", Lease", "Alone")

    # The thread of the mail before arrives late.
    page.read("Alone")
    page.expect_folder("Inbox")
    page.keys("K")
    page.expect_open("Lease")
    with page.delaying(ListOrder) as waiting:
        browser.link.mail_changed.emit()
        browser.wait(lambda: any(request.scope.thread_id for request in waiting))
        page.keys("J")
        page.expect_open("Alone")
    page.ask(MailsAt(b"", ()))
    assert not browser.controls("Thread")

    # What is typed before the composer is there is text, and no commands.
    with page.delaying(StartLetter):
        page.keys("F", "Esc")
        assert view.hasFocus()
        page.keys("R")
        page.type("Yes!")
    assert browser.control("Message").toPlainText().startswith("Yes!\n")
    browser.click("Discard")
    browser.click("Discard it")
    assert view.hasFocus()
    page.expect_rows("Lease", "Alone")

    # A narrow window's open mail is out of sight behind the list.
    browser.window.resize(720, 480)
    browser.wait(lambda: not browser.controls("Mail text"))
    page.keys("/")
    page.type("lease")
    page.expect_rows("Re: Lease", "Lease")
    assert page.panes.chosen is None
