from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from helper.api.frames import Audience
from helper.api.letters import SaveLetter
from helper.api.setup import EditAccount
from helper.api.writes import Commit, SaveDraft, UpdateDraft
from maho.profile.settings import MAIL_ENABLED
from tests.support.accessibility import barriers
from tests.support.mails import mail
from tests.support.post import BOB, files_of, mails_in, read, text_of

AGENT = Audience(agent="an agent")


def as_agent(page, request):
    core = page.browser.core

    async def write():
        helper = core.supervisor.helper
        await helper.submit(Commit((await helper.ask(request, AGENT)).plan), AGENT)

    core.submit(write()).result()


def composer(browser):
    browser.wait(lambda: browser.control("From").currentText())
    return browser.control("Message")


def send(page, smtp):
    """What the server received."""
    count = len(smtp.received)
    page.keys("Ctrl+Return")
    page.browser.wait(lambda: page.browser.tab_titles == ["Mail"])
    page.browser.expect("Sent.")
    (envelope,) = smtp.received[count:]
    return envelope, read(envelope.content)


def test_reply_forward_and_new_mail_go_out_as_shown(open_page, mailbox, smtp, tmp_path):
    offer = mail(
        "Offer",
        "Well?",
        to="alias@example.test",
        cc='"Lee, Cy" <cy@example.org>',
        message_id="<offer@example.org>",
        attachments=[("offer.pdf", b"%PDF")],
    )
    page = open_page(offer)
    browser = page.browser
    page.ask(EditAccount(page.account_id, signature="Sam", aliases=("alias@example.test",)))
    page.read("Offer")

    page.keys("A")
    editor = composer(browser)
    assert not barriers(browser.window)
    stops = ["From", "To", "Cc", "Bcc", "Subject", "Message", "Send"]
    assert page.tab_stops("From", "Send") == stops
    editor.setFocus()
    page.type("Yes.")
    shown = editor.toPlainText()
    assert shown.startswith("Yes.\n\n-- \nSam\n\nOn ")
    _, reply = send(page, smtp)
    assert text_of(reply) == shown
    assert [reply[name] for name in ("From", "To", "Cc", "Subject", "In-Reply-To")] == [
        "alias@example.test",
        "Ann Lee <ann@example.org>",
        '"Lee, Cy" <cy@example.org>',
        "Re: Offer",
        "<offer@example.org>",
    ]
    page.expect_rows("answered")

    page.keys("F")
    composer(browser)
    page.type("an")
    suggestions = browser.wait(QApplication.activePopupWidget)
    QTest.keyClick(suggestions, Qt.Key.Key_Down)
    QTest.keyClick(suggestions, Qt.Key.Key_Return)
    assert browser.control("To").text() == "Ann Lee <ann@example.org>, "
    (notes := tmp_path / "notes.txt").write_text("Mine")
    page.attach(notes)
    page.keys("Ctrl+S")
    browser.expect("Saved in Drafts")
    notes.unlink()
    browser.control("From").setFocus()
    page.keys("Up")
    _, forward = send(page, smtp)
    assert (forward["From"], forward["In-Reply-To"]) == (mailbox.email, None)
    assert files_of(forward) == {"offer.pdf": b"%PDF", "notes.txt": b"Mine"}

    page.keys("Shift+F")
    composer(browser)
    page.type(BOB)
    browser.click("Markdown")
    browser.fill("Message", "*Look*")
    _, forward = send(page, smtp)
    assert text_of(forward, "html") == "<p><em>Look</em></p>"
    assert [part.get_content()["Subject"] for part in forward.iter_attachments()] == ["Offer"]

    browser.window.open_tab("mailto:bob?bcc=cy@example.org&subject=Hi&body=Text&attach=/etc/passwd")
    composer(browser)
    assert browser.control("Bcc").text() == "cy@example.org"
    page.keys("Ctrl+Return")
    browser.expect("'bob' in To is no email address")
    browser.fill("To", BOB)
    envelope, new = send(page, smtp)
    assert (envelope.recipients, new["Bcc"], files_of(new)) == ([BOB, "cy@example.org"], None, {})
    assert text_of(new) == "Text\n\n-- \nSam"
    assert (len(mails_in(mailbox, "Sent")), mails_in(mailbox, "Drafts")) == (4, [])
    assert not list(browser.profile.letters_directory.iterdir())


def test_no_recipient_is_out_of_sight_unannounced(browser):
    browser.window.resize(720, 480)
    people = [f"person{number}@example.org" for number in range(60)]
    browser.window.open_tab(f"mailto:{', '.join(people[:9])}")
    field = browser.control("To")
    field.moveCursor(QTextCursor.MoveOperation.End)

    browser.wait(lambda: field.document().size().height() > 1 and not field.verticalScrollBar().maximum())
    assert field.viewport().rect().contains(field.cursorRect())
    assert "Scroll for more" not in browser.text

    field.selectAll()
    QApplication.clipboard().setText("\n".join(people))
    field.paste()
    browser.expect("Scroll for more")
    assert (field.text(), browser.window.height()) == (", ".join(people), 480)


def test_a_draft_follows_its_sender_to_another_account(open_page, dovecot, mailbox):
    mailbox.append(
        mail("Theirs", html="<b>Hi</b>", attachments=[("a.pdf", b"one")], sender=mailbox.email), "Drafts"
    )
    page, other = open_page(), dovecot.new_mailbox()
    browser = page.browser
    page.go_to("Drafts")
    page.ask(EditAccount(page.add(other), signature="Other me"))
    page.read("Theirs")
    page.keys("D")
    composer(browser)
    browser.expect("formatting")
    browser.control("From").setFocus()
    page.keys("Down", "Ctrl+S")
    browser.expect("Saved in Drafts")
    (draft,) = mails_in(other, "Drafts")
    assert (draft["From"], files_of(draft)) == (other.email, {"a.pdf": b"one"})
    assert text_of(draft) == "Hi\n\n-- \nOther me"
    assert mails_in(mailbox, "Drafts") == []


def test_an_agents_drafts_and_the_outbox(open_page, smtp):
    page = open_page()
    browser = page.browser
    page.go_to("Drafts")
    as_agent(page, SaveDraft(to=[BOB], subject="Plans", body="Shall we?"))
    page.read("Agent's draft")
    browser.expect("An agent wrote this draft")

    # What was reviewed is sent, or nothing is.
    browser.click("Review and send…")
    assert browser.control("Body").toPlainText() == "Shall we?"
    as_agent(page, UpdateDraft(page.panes.reader.mail.id, subject="Swapped"))
    browser.click("Send")
    browser.expect("was replaced")
    assert not smtp.received

    page.read("Swapped")
    page.keys("D")
    composer(browser)
    page.type("Bob! ")
    as_agent(page, UpdateDraft(page.panes.reader.mail.id, body="Swapped again"))
    page.keys("Ctrl+Return")
    browser.expect("changed, moved or sent since you opened it")
    browser.click("Keep as a new mail")
    browser.expect("Saved in Drafts")
    smtp.refuse_at = "mail"
    page.keys("Ctrl+Return")
    browser.expect("Not sent.")
    assert composer(browser).toPlainText() == "Bob! Shall we?"
    page.keys("Ctrl+W")
    browser.wait(lambda: sorted("Agent" in row for row in page.rows()) == [False, True])
    page.go_to("Outbox")
    browser.expect("Nothing went out")

    smtp.refuse_at, smtp.pause_at, smtp.drop_at = None, "mail", "message"
    browser.click("Send again…")
    browser.click("Send")
    browser.wait(lambda: smtp.paused.is_set() and not browser.controls("Send again…"))
    smtp.resume()
    browser.expect("Ask a recipient")
    assert not browser.controls("Send again…")
    assert [text_of(read(one.content)) for one in smtp.received] == ["Bob! Shall we?"]

    browser.click("Write again")
    assert composer(browser).toPlainText() == "Bob! Shall we?"
    browser.click("Discard")
    browser.click("Move to Trash")
    browser.expect("Nothing is waiting")


def test_no_typed_text_is_lost(open_page, start_browser, mailbox):
    page = open_page()
    browser = page.browser

    def write(text):
        page.keys("C")
        composer(browser).setFocus()
        page.type(text)

    write("Closed")
    page.keys("Ctrl+W")
    browser.expect("Saved in Drafts.")
    assert [text_of(one) for one in mails_in(mailbox, "Drafts")] == ["Closed"]

    write("Window closed")
    browser.window.close()
    browser.wait(lambda: len(mails_in(mailbox, "Drafts")) == 2)
    browser.window.present()
    browser.wait(browser.window.isActiveWindow)
    page.open()

    write("Unwanted")
    with page.delaying(SaveLetter):
        page.keys("Ctrl+S")
        page.type(" after all")
        browser.click("Discard")
        browser.click("Discard it")
    browser.expect("Moved 1 mail to Trash")
    assert (len(mails_in(mailbox, "Drafts")), "kept" in browser.text) == (2, False)

    write("Crashed")
    # On the disk before anything closes, in case Maho itself dies.
    browser.wait(
        lambda: any(b"Crashed" in f.read_bytes() for f in browser.profile.letters_directory.glob("*.json"))
    )
    browser.kill_helper()
    browser.link.settings.set(MAIL_ENABLED, False)
    browser.expect("turn Mail on")
    page.keys("Ctrl+S")
    browser.expect("helper isn't running")
    page.type(" and off")
    page.keys("Ctrl+W")
    browser.expect("kept 1 mail")
    browser.click("Open")
    browser.control("Message").setFocus()
    page.keys("End")
    page.type(" and quit")
    browser.stop()

    browser = start_browser()
    browser.click("Mail page")
    browser.click("Open")
    assert browser.control("Message").toPlainText() == "Crashed and off and quit"
