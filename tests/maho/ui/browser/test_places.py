"""The address bar's completion, history and bookmarks."""

from PySide6.QtTest import QTest

from maho.ui.browser.address import ENGINES
from tests.support.accessibility import barriers
from tests.support.browsing import arrive, button, click_page, evaluate, show, visit


def listed(browser, name):
    rows = browser.control(f"{name} list")
    return [rows.topLevelItem(index).text(0) for index in range(rows.topLevelItemCount())]


def suggested(browser):
    suggestions = browser.control("Address").list
    return [one.title for one in suggestions.suggestions] if suggestions.isVisible() else []


def test_words_go_to_the_chosen_engine_only_on_enter(browser, site, monkeypatch):
    monkeypatch.setitem(ENGINES, "kagi", ENGINES["kagi"]._replace(url=f"{site.url}/?q="))
    browser.open_settings("Browser")
    browser.control("Search engine").setCurrentText("Kagi")
    browser.fill("Address", "red & blue")
    browser.wait(lambda: suggested(browser) == ["red & blue"])
    assert not site.requests
    browser.press("Return")
    browser.wait(lambda: site.cookies_sent_to("/?q=red+%26+blue"))


def test_the_address_bar_completes(browser, site):
    visit(browser, site, "apples", "pears")
    browser.fill("Address", "ppl")
    browser.wait(lambda: suggested(browser) == ["ppl", "apples"])
    browser.press("Down")
    browser.press("Return")
    arrive(browser, "apples")

    address = browser.control("Address")
    browser.fill("Address", "loc")
    browser.wait(lambda: address.selectedText() == site.host[3:])
    browser.press("Backspace")
    browser.wait(lambda: suggested(browser)[:1] == ["loc"])
    assert address.text() == "loc"
    QTest.keyClicks(address, "a")
    browser.wait(lambda: address.text() == site.host)
    browser.press("Alt+Return")
    browser.wait(lambda: site.cookies_sent_to("/"))
    assert len(browser.tab_titles) == 2


def test_history_is_listed_searched_opened_and_removed(browser, site):
    visit(browser, site, "apples")
    show(browser, site, button("history.pushState(0, '', '/pushed'); document.title = 'pushed'"))
    click_page(browser)
    arrive(browser, "pushed")
    browser.press("Ctrl+H")
    browser.wait(lambda: listed(browser, "History") == ["pushed", "page", "apples"])
    assert not barriers(browser.window)
    browser.fill("Search history", "APPL")
    browser.wait(lambda: listed(browser, "History") == ["apples"])
    for keys in ("Return", "Space", "Return"):
        browser.press(keys)
    arrive(browser, "apples")

    browser.press("Ctrl+H")
    browser.fill("Search history", "pushed")
    browser.wait(lambda: listed(browser, "History") == ["pushed"])
    for keys in ("Return", "Space", "Del"):
        browser.press(keys)
    browser.expect("Nothing matches")


def test_a_closed_tab_adds_nothing_to_the_history(browser, site):
    visit(browser, site, "apples")
    tab, history = browser.window.tabs.current, browser.window.records.history
    evaluate(browser, "history.pushState(0, '', '/late')")
    browser.wait(lambda: tab.page.url().path() == "/late")
    browser.window.open_tab()
    browser.window.tabs.close(tab)
    history.clear(since=0)
    tab.page.loadFinished.emit(True)
    assert history.latest("", 10).result() == []


def test_a_long_history_loads_as_it_scrolls(browser):
    for number in range(200):
        browser.window.records.history.visit(f"https://a.test/{number}", str(number))
    browser.press("Ctrl+H")
    assert len(browser.wait(lambda: listed(browser, "History"))) < 200
    browser.control("History list").scrollToBottom()
    browser.wait(lambda: listed(browser, "History") == [str(number) for number in range(199, -1, -1)])


def test_browsing_data_is_cleared(browser, site):
    show(browser, site, "<script>document.cookie = 'who=ann; max-age=3600'</script>")
    assert evaluate(browser, "document.cookie") == "who=ann"
    browser.press("Ctrl+Shift+Del")
    browser.click("All cookies and site data, which signs you out of sites")
    assert not barriers(browser.window)
    browser.click("Clear")
    browser.expect("The pages that you visit will be listed here")
    browser.press("Ctrl+1")
    browser.wait(lambda: evaluate(browser, "document.cookie") == "")


def test_a_bookmark_is_made_edited_suggested_and_removed(browser, site):
    visit(browser, site, "apples")
    browser.press("Ctrl+D")
    assert browser.control("Remove bookmark")
    browser.press("Ctrl+Shift+O")
    browser.wait(lambda: listed(browser, "Bookmarks") == ["apples"])
    browser.press("Return")
    browser.press("Space")
    browser.click("Edit…")
    browser.fill("Title", "Fruit")
    browser.fill("Bookmark's address", "javascript:alert(1)")
    browser.press("Return")
    browser.expect("That isn't an address")
    assert not barriers(browser.window)
    browser.fill("Bookmark's address", f"{site.host}/plums")
    browser.press("Return")
    browser.wait(lambda: listed(browser, "Bookmarks") == ["Fruit"])

    browser.fill("Address", "frui")
    browser.wait(lambda: suggested(browser) == ["frui", "Fruit"])
    browser.press("Down")
    browser.press("Return")
    arrive(browser, "plums")
    browser.click("Remove bookmark")
    browser.press("Ctrl+Shift+O")
    browser.expect("To bookmark a page")
