import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit

SYNCED = "Up to date · 3 messages, 3 unread"


@pytest.fixture
def browser(browser):
    browser.turn_mail_on()
    return browser


def add(browser, mailbox):
    browser.fill_account(mailbox, mailbox.password)
    browser.press("Return")
    browser.press("Return")  # An impatient second one changes nothing.
    browser.expect(SYNCED)


def write_mbox(path, count):
    mail = "From ann@example.test Mon Jan  1 00:00:00 2024\nSubject: Note {0}\n\nHello\n\n"
    path.write_text("".join(map(mail.format, range(count))))
    return path


def test_an_account_is_added_after_a_wrong_password_and_removed(browser, mailbox):
    browser.fill_account(mailbox, "not the password")
    browser.click("Add account")
    password = browser.control("Password")
    assert "refused" in browser.text.lower()
    assert "No accounts yet" in browser.text
    assert browser.control("Email address").text() == mailbox.email
    assert password.echoMode() == QLineEdit.EchoMode.Password

    browser.fill("Password", mailbox.password)
    browser.press("Return")
    browser.expect("no keyring on this computer, so the password is kept only until Maho quits")
    browser.expect(SYNCED)
    assert (password.text(), password.isUndoAvailable()) == ("", False)

    browser.click("Remove…")
    browser.expect("Nothing changes on the server")
    browser.press("Return")  # Cancel has the keyboard.
    assert not browser.controls("Remove account")
    browser.click("Remove…")
    browser.click("Remove account")
    browser.expect("No accounts yet")


def test_an_empty_form_names_what_is_missing(browser):
    browser.click("Add account…")
    browser.press("Return")
    browser.expect("Enter the email address.")
    browser.click("Enter the servers myself")
    browser.press("Return")
    browser.expect("Still to fill in: the email address, the IMAP server, the password.")
    browser.press("Esc")
    assert browser.control("Add account…").hasFocus()


def test_a_memory_only_password_outlives_the_helper(browser, mailbox):
    add(browser, mailbox)
    browser.kill_helper()
    browser.expect("The mail helper is ready")
    mailbox.append(b"Subject: Later\r\n\r\nHello\r\n")
    browser.expect("Up to date · 4 messages")


def test_a_memory_only_password_is_asked_for_after_a_restart(browser, start_browser, mailbox):
    add(browser, mailbox)
    browser.stop()
    browser = start_browser()
    browser.open_settings("Features")
    browser.expect("Needs sign-in")
    browser.click("Sign in again…")
    browser.expect("The password goes to localhost.")
    browser.fill("Password", mailbox.password)
    browser.press("Return")
    browser.expect(SYNCED)
    assert not browser.controls("Sign in again…")


def test_a_password_command_is_tried_again(browser, mailbox, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text(mailbox.password)
    browser.click("Add account…")
    browser.click("Enter the servers myself")
    browser.fill("Email address", mailbox.email)
    browser.control("Sign in with").setCurrentText("A command")
    browser.fill("Password command", f"cat {secret}")
    browser.fill("IMAP server", mailbox.starttls_url)
    assert browser.controls("IMAP security")[0].currentText() == "STARTTLS"
    browser.fill("CA file", mailbox.ca_file)
    browser.press("Return")
    browser.expect(SYNCED)
    assert "keyring" not in browser.text

    secret.write_text("stale")
    browser.kill_helper()
    browser.control("Try again")
    secret.write_text(mailbox.password)
    browser.click("Try again")
    browser.expect(SYNCED)


def test_mail_is_imported_and_its_name_stays_text(browser, tmp_path):
    browser.click("Import mail…")
    browser.fill("File or folder", tmp_path / "missing")
    browser.fill("Account name", "<b>Old</b>")
    browser.press("Return")
    browser.control("File or folder")
    assert "missing" in browser.text
    browser.fill("File or folder", write_mbox(tmp_path / "old.mbox", 2))
    browser.press("Return")
    browser.expect("Imported 2 messages into <b>Old</b>.")
    browser.expect("Ready · 2 messages")

    browser.click("Remove…")
    assert "exists nowhere else in Maho" in browser.text
    formats = {label.textFormat() for label in browser.window.findChildren(QLabel) if "<b>" in label.text()}
    assert formats == {Qt.TextFormat.PlainText}


def test_an_import_shows_progress_and_can_be_cancelled(browser, tmp_path):
    browser.click("Import mail…")
    browser.fill("File or folder", write_mbox(tmp_path / "big.mbox", 100_000))
    browser.press("Return")
    browser.wait(lambda: browser.control("Import").value() > 0)
    browser.click("Cancel")
    browser.expect("The import was stopped")
    assert browser.control("Import mail…")


def test_a_file_is_chosen_without_blocking(browser, tmp_path):
    mbox = write_mbox(tmp_path / "old.mbox", 1)
    browser.click("Import mail…")
    browser.click("Choose file…")
    dialog = browser.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(mbox))
    dialog.accept()
    assert browser.control("File or folder").text() == str(mbox)


def test_tab_walks_the_form_in_reading_order(browser):
    browser.click("Add account…")
    browser.click("Enter the servers myself")
    servers = [
        f"{protocol} {part}" for protocol in ("IMAP", "SMTP") for part in ("server", "port", "security")
    ]
    rest = ["User name", "CA file", "Choose file…", "Cancel", "Add account"]
    for name in ["Email address", *servers, "Password", "Sign in with", *rest]:
        assert browser.control(name).hasFocus(), name
        browser.press("Tab")


def test_an_account_is_edited_and_a_bad_alias_is_named(browser, start_browser, mailbox):
    add(browser, mailbox)
    typed = {
        "Display name": "Mia Torres",
        "Signature": "Mia",
        "SMTP server": "localhost",
        "SMTP port": "2465",
    }
    browser.click("Edit…")
    for name, text in (typed | {"Aliases": "mia@example.test, nonsense"}).items():
        browser.fill(name, text)
    browser.click("Save")
    browser.expect("nonsense")
    browser.fill("Aliases", "mia@example.test,m@example.test")
    browser.click("Save")
    browser.expect("Saved")

    browser.stop()
    browser = start_browser()
    browser.open_settings("Features")
    browser.click("Edit…")
    assert browser.control("Aliases").text() == "mia@example.test, m@example.test"
    assert browser.control("Signature").toPlainText() == typed.pop("Signature")
    assert {name: browser.control(name).text() for name in typed} == typed
