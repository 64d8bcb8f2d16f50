from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from maho.ui.theme import colour
from tests.support.accessibility import barriers
from tests.support.mails import mail


def test_a_mail_with_its_thread_attachments_headers_and_source(open_page, mailbox, site):
    page = open_page(
        mail("Your code", "Your sign-in code is 482916."),
        mail("<b>Lease</b>", "Please sign.", message_id="<lease@example.org>"),
        mail(
            "Re: <b>Lease</b>",
            f"{site.url}/terms\n> Please sign.",
            sender='"boss@bank.example" <ann@example.org>',
            in_reply_to="<lease@example.org>",
            attachments=[("../terms.txt", b"No pets."), ("plan.bin", b"\0\1")],
        ),
    )
    browser = page.browser
    page.expect_rows("unread, attachment, ann@example.org, Re: <b>Lease</b>", "2 mails in the thread", "code")
    page.expect_folder("Inbox, 3 unread")

    page.keys("J")
    page.expect_body("/terms\nPlease sign.")
    page.expect_folder("Inbox, 2 unread")
    browser.expect("display name shows an address that the mail isn't from")
    assert not barriers(browser.window)
    labels = browser.window.mail.page.findChildren(QLabel)
    assert {label.textFormat() for label in labels if label.text()} == {Qt.TextFormat.PlainText}
    assert not browser.controls("Mail content")
    stops = ["Write", "Folders", "Search mail", "Mail list", "Reply", "Thread", "Mail text", "Attachments"]
    assert [name for name in page.tab_stops("Write", "Attachments") if name in stops] == stops

    downloads = Path.home() / "Downloads"
    assert not downloads.exists()
    browser.click("Save all")
    browser.expect("Saved 2 files")
    assert {file.name: file.read_bytes() for file in downloads.iterdir()} == {
        "terms.txt": b"No pets.",
        "plan.bin": b"\0\1",
    }
    page.keys("Shift+A", "Right", "Return")
    browser.expect("plan (2).bin")
    browser.click("Show")
    page.expect_body("text or mail file. Save it to look at it.")
    page.keys("Left")
    browser.click("Show")
    page.expect_body("No pets.")
    page.keys("H")
    page.expect_body("In-Reply-To: <lease@example.org>")
    page.keys("Shift+H")
    page.expect_body("Content-Transfer-Encoding: base64")
    browser.click("Back to the mail")

    page.expect_rows("Re: ", "unread", name="Thread")
    page.click_row(1, name="Thread")
    browser.wait(lambda: page.body.strip() == "Please sign.")
    page.keys("S")
    browser.wait(lambda: ["starred" in row for row in page.rows()] == [False, True, False])

    page.read("Your code")
    browser.click("Copy code")
    assert QGuiApplication.clipboard().text() == "482916"

    # In a narrow window the mail covers the list.
    browser.window.resize(720, 480)
    browser.wait(lambda: not browser.controls("Mail text"))
    page.keys("Home", "Return")
    page.expect_body("/terms")
    assert not browser.controls("Mail list")
    assert (browser.window.width(), browser.window.height()) == (720, 480)
    head = [label for label in page.panes.reader.findChildren(QLabel) if label.isVisible()]
    browser.wait(lambda: all(label.height() >= label.heightForWidth(label.width()) for label in head))
    page.keys("Esc")
    assert browser.control("Mail list").hasFocus()

    page.keys("Return")
    text, link = browser.control("Mail text").viewport(), QPoint(40, 28)
    QTest.mouseMove(text, link)
    browser.expect(f"{site.url}/terms")
    assert not site.requests
    QTest.mouseClick(text, Qt.MouseButton.LeftButton, pos=link)
    browser.wait(lambda: browser.tab_titles == ["Mail", "terms"])


def test_long_text_follows_the_theme_and_keeps_its_place(open_page, qapp):
    lines = [f"Line {number}" for number in range(300)]
    page = open_page(mail("Long", "\n".join(["https://example.org/", "> Quoted", *lines])))
    page.read("Long")
    page.expect_body("Line 299")
    view = page.browser.control("Mail text")
    bar = view.verticalScrollBar()
    page.browser.wait(lambda: bar.maximum() > 3_000)
    bar.setValue(3_000)

    def inks():
        return [view.document().find(word).charFormat().foreground().color() for word in ("https", "Quoted")]

    before = inks()
    try:
        qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
        page.browser.wait(lambda: inks() == [colour("accent"), colour("muted")] != before)
        page.browser.wait(lambda: bar.value() == 3_000)
        assert page.body.split("\n")[2:302] == lines
    finally:
        qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Light)
