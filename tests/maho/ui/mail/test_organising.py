from PySide6.QtCore import Qt

from helper.api.mail_page import ListOrder
from helper.api.setup import ImportMail
from helper.api.writes import Changed, MoveMail
from maho.ui.mail.listing.model import ROWS_HELD
from tests.support.mails import mail, write_maildir
from tests.support.post import mails_in


def subjects(mailbox, folder):
    return sorted(one["Subject"] for one in mails_in(mailbox, folder))


def test_flags_labels_moves_and_folders_by_keyboard_with_undo(open_page, mailbox):
    page = open_page(mail("One"), mail("Two"), mail("Three"), mail("Four"))
    browser = page.browser
    page.expect_rows("Four", "Three", "Two", "One")
    page.keys("J")
    page.expect_folder("Inbox, 3 unread")
    # The list hears of it apart from the folders, and M goes by the list.
    browser.wait(lambda: "unread" not in page.rows()[0])
    page.keys("M")
    page.expect_folder("Inbox, 4 unread")
    page.keys("S")
    page.pick("L", "urgent")
    browser.wait(lambda: "starred" in page.rows()[0] and "urgent" in page.rows()[0])
    page.pick("L", "no spaces")
    browser.expect("can't be a label")

    page.keys("E")
    page.expect_rows("Three", "Two", "One")
    browser.expect("Moved 1 mail to Archive.")
    assert subjects(mailbox, "Archive") == ["Four"]
    page.expect_open("Three")
    # At once, so that it has to wait for the change that it takes back.
    page.keys("Del", "Z")
    browser.expect("Undone for 1 mail.")
    assert subjects(mailbox, "Trash") == []
    page.keys("Z")
    page.expect_rows("Four", "Three", "Two", "One")

    page.pick("Shift+N", "Bills")
    page.expect_folder("Bills")
    page.keys("Home", "Shift+Down")
    page.click_row(3, Qt.KeyboardModifier.ControlModifier)
    browser.expect("3 mails selected")
    page.pick("V", "bilz")
    browser.expect("Nothing matches")
    page.keys("Backspace", "Return")
    browser.expect("Moved 3 mails to Bills.")
    assert subjects(mailbox, "Bills") == ["Four", "One", "Three"]
    page.expect_rows("Two")
    page.keys("Ctrl+A", "!")
    browser.expect("No mail here")
    browser.wait(lambda: subjects(mailbox, "Junk") == ["Two"])
    page.go_to("Bills")
    page.expect_rows("Four", "Three", "One")


def test_search_as_you_type(open_page):
    page = open_page(
        mail("Lisbon", "Flights are booked."),
        mail("List", sender="Shop <deals@shop.example>"),
        mail("Sale", "Lisbon hats", sender="Shop <deals@shop.example>"),
    )
    browser = page.browser
    page.keys("/")
    page.type("lis")
    page.expect_rows("Sale", "List", "Lisbon")
    page.type("b")
    page.expect_rows("Sale", "Lisbon")
    page.panes.commands.best_first.trigger()
    page.expect_rows("Lisbon", "Sale")
    page.panes.commands.best_first.trigger()
    page.expect_rows("Sale", "Lisbon")

    page.type("on before:soon")
    browser.expect("soon")
    assert len(page.rows()) == 2

    # Only a server looks inside words.
    browser.fill("Search mail", "ooked")
    browser.expect("No mail matches")
    browser.click("Search the server")
    page.expect_rows("Lisbon")
    with page.delaying(ListOrder) as waiting:
        browser.link.mail_changed.emit()
        assert browser.wait(lambda: waiting)[0].job_id
    page.keys("Esc")
    page.expect_rows("Sale", "List", "Lisbon")

    page.panes.commands.count_by["sender"].trigger()
    browser.expect("3 mails by sender")
    page.keys("Return")
    page.expect_rows("Sale", "List")
    page.keys("Esc", "J")
    page.expect_folder("Inbox, 2 unread")
    page.keys("Shift+U")
    page.expect_rows("List", "Lisbon")


def test_a_long_list_holds_few_rows_and_keeps_its_place(open_page, mailbox, tmp_path):
    page = open_page(mail("Newest", minute=9_000))
    old = [
        b"Subject: Old %d.\r\nDate: Mon, 1 Jan 2018 %02d:%02d:00 +0000\r\n\r\nHi\r\n" % (n, *divmod(n, 60))
        for n in range(1_200)
    ]
    page.ask(ImportMail(str(write_maildir(tmp_path / "old", {"INBOX": old})), "Old"))
    page.expect_folder("All inboxes, 1 unread")
    page.go_to("All inboxes")
    browser, view = page.browser, page.panes.list
    browser.expect("1,201 mails")

    def top():
        return page.rows()[view.rowAt(0)]

    for row in range(1, 1_001, 50):
        view.verticalScrollBar().setValue(row * view.rowHeight(0))
        browser.wait(lambda row=row: f"Old {1_200 - row}." in top())
    assert len(view.mails.held) <= ROWS_HELD
    page.click_row(952)
    page.click_row(954, Qt.KeyboardModifier.ShiftModifier)

    # One above the rows in sight, and one between those that are selected.
    mailbox.append(mail("Arrival", minute=9_001))
    mailbox.append(mail("Between", date="Mon, 1 Jan 2018 04:07:30 +0000"))
    browser.expect("1,203 mails")
    browser.wait(lambda: "Between" in page.rows()[954])
    assert "Old 249." in top()
    assert sorted(one.subject for one in view.selected_mails) == ["Old 246.", "Old 247.", "Old 248."]

    # What an agent does shows as well.
    page.run(browser.link.write(MoveMail(query="subject:Arrival", target="archive"), Changed))
    browser.expect("1,202 mails")
    assert "Old 249." in top()
    page.keys("Ctrl+A", "S")
    browser.expect("Starred 1,202 mails.")
