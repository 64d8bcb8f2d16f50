from helper.api.limits import LIMITS
from maho.profile.paths import Profile


def test_a_helper_that_keeps_dying_fails_until_retry(browser):
    browser.turn_mail_on()
    assert not browser.controls("Retry")
    for _ in range(LIMITS.helper_crashes):
        browser.kill_helper()
    browser.expect("failed too often to be restarted. It ended unexpectedly.")
    assert not browser.controls("Add account…")[0].isEnabled()

    browser.click("Retry")
    browser.expect("The mail helper is ready")
    browser.expect("No accounts yet")
    assert not browser.controls("Retry")

    browser.click("Mail")
    browser.expect("helper is stopped")
    assert not browser.controls("Add account…")


def test_unreadable_settings_lock_the_switches_until_reset(start_browser):
    profile = Profile()
    profile.create()
    profile.settings_file.write_text("{broken")
    browser = start_browser()
    browser.open_settings("Features")
    browser.expect(f"Can't read {profile.settings_file}")
    assert not browser.controls("Mail")[0].isEnabled()

    browser.click("Reset")
    browser.expect("The old file is kept")
    assert not browser.control("Mail").isChecked()
    assert [file.read_text() for file in profile.directory.glob("settings.*")] == ["{broken"]


def test_a_setting_that_cant_be_saved_says_so(browser):
    browser.profile.settings_file.mkdir()
    browser.open_settings("Agents")
    browser.click("Block all agent tools")
    assert "The change won't last" in browser.text
    assert browser.control("Block all agent tools").isChecked()
    assert browser.link.conditions.tools_blocked


def test_the_demo_takes_no_account(start_browser):
    browser = start_browser("demo")
    browser.turn_mail_on()
    assert browser.controls("Add account…") == browser.controls("Import mail…") == []
