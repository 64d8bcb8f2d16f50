import pytest

from maho.agents.gates import Reason


@pytest.fixture
def record(browser):
    def record(tool, outcome, caller="Claude Code", **fields):
        entry = browser.core.activity.begin(caller, tool)
        vars(entry).update(outcome=outcome, **fields)
        browser.core.activity.record(entry)

    browser.open_settings("Activity")
    return record


def test_calls_show_as_they_come_and_can_be_filtered(browser, record):
    browser.expect("No calls yet.")
    assert "for 30 days" in browser.text
    record("mail_search_emails", "allowed")
    browser.expect("Search mail")
    record("mail_send", "approved", detail="sent")
    record("", "denied", "<b>Evil\u202e\n", detail=Reason.TOOL_UNKNOWN)
    for words in ("Approved: sent", "An unknown tool", "<b>Evil⟦U+202E⟧⟦↵⟧", "Denied: it has no such tool"):
        browser.expect(words)
    browser.click("Hide allowed reads")
    browser.wait(lambda: "Search mail" not in browser.text)
    assert "Send a draft" in browser.text
    assert not browser.controls("Undo")


def test_every_gate_has_plain_words(browser, record):
    for reason in Reason:
        record("mail_flag", "denied", detail=reason)
    browser.wait(lambda: browser.text.count("Denied: ") == len(Reason))
    assert "mail_" not in browser.text


def test_older_calls_are_a_click_away(browser, record):
    record("mail_send", "cancelled")
    for _ in range(50):
        record("mail_get_email", "allowed")
    older = browser.control("Show older")
    assert "Send a draft" not in browser.text
    older.click()
    browser.expect("Send a draft")


def test_an_undo_that_fails_says_why_and_stays_on_offer(browser, record):
    browser.turn_mail_on()
    browser.open_settings("Activity")
    record("mail_move", "approved", detail="1 done", undo="forgotten")
    browser.click("Undo")
    browser.expect("There is nothing to undo")
    assert browser.control("Undo")


def test_a_damaged_record_says_so_until_it_is_moved_away(browser):
    file = browser.link.profile.activity_file
    file.write_bytes(b"damaged" * 100)
    browser.open_settings("Activity")
    browser.expect("not a database")
    assert "No calls yet." not in browser.text
    file.unlink()
    browser.expect("No calls yet.")
    assert "not a database" not in browser.text
