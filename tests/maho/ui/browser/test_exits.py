"""Pop-ups, downloads, other programs, and Maho's own pages."""

import platformdirs
import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from tests.support.accessibility import barriers
from tests.support.browsing import arrive, button, click_page, evaluate, link, show


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path / "Downloads")
    return tmp_path / "Downloads"


@pytest.fixture
def launched():
    """What would have gone to other programs."""

    class Desktop(QObject):
        @Slot(QUrl)
        def open(self, url):
            addresses.append(url.toString())

    addresses, desktop, schemes = [], Desktop(), ("file", "mailto", "tel", "maho")
    for scheme in schemes:
        QDesktopServices.setUrlHandler(scheme, desktop, "open")
    yield addresses
    for scheme in schemes:
        QDesktopServices.unsetUrlHandler(scheme)


def attachment(name, body="content"):
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
    }
    return lambda request: request.answer(body, headers=headers)


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("*") if path.suffix != ".part"}


def test_a_clicked_popup_is_a_tab_that_can_answer_its_opener(browser, site):
    site.pages["/popup"] = "<script>opener.document.title = 'answered'; close()</script>"
    show(browser, site, button("window.open('/popup', '', 'width=200')"))
    click_page(browser)
    browser.wait(lambda: browser.tab_titles == ["answered"])


def test_an_unasked_popup_waits_for_the_person(browser, site):
    show(browser, site, "<script>for (n = 0; n < 5; n++) open('/popup')</script>")
    browser.control("Open it")
    assert not site.cookies_sent_to("/popup")
    browser.click("Open it")
    arrive(browser, "popup")
    assert browser.tab_titles == ["page", "popup"]


def test_a_download_gets_a_safe_new_name_and_is_not_opened(browser, site, folder, launched):
    folder.mkdir()
    (folder / "notes.txt").write_text("mine")
    site.pages["/same"], site.pages["/odd"] = attachment("notes.txt"), attachment("..%2F.a%E2%80%AEtxt.sh")
    show(browser, site, link("/same", "target=_blank"))
    click_page(browser)
    browser.wait(lambda: contents(folder) == {"notes.txt": "mine", "notes (2).txt": "content"})
    assert browser.tab_titles == ["page"]
    browser.click("Show downloads")
    browser.expect("notes (2).txt")
    assert not barriers(browser.window)
    assert not launched
    browser.click("Show in folder")
    assert launched == [folder.as_uri()]

    browser.visit(f"{site.host}/odd")
    (name,) = browser.wait(lambda: [name for name in contents(folder) if name.endswith(".sh")])
    assert name.isascii()
    assert not name.startswith(".")


def test_a_download_shows_progress_and_can_be_cancelled(browser, site, folder):
    def stall(request):
        request.answer(
            "x" * 500_000, headers={"Content-Type": "application/zip", "Content-Length": "1000000"}
        )
        site.closing.wait()

    site.pages["/big.zip"] = stall
    browser.visit(f"{site.host}/big.zip")
    browser.click("Show downloads")
    browser.wait(lambda: 0 < browser.control("Progress of big.zip").value() <= 500)
    browser.click("Cancel")
    browser.expect("Cancelled")
    browser.wait(lambda: not any(folder.iterdir()))


def test_a_download_that_breaks_off_leaves_nothing(browser, site, folder):
    headers = {"Content-Type": "application/zip", "Content-Length": "9999"}
    site.pages["/cut.zip"] = lambda request: request.answer("x" * 2000, headers=headers)
    browser.visit(f"{site.host}/cut.zip")
    browser.click("Show downloads")
    browser.expect("Download it again")
    browser.wait(lambda: not any(folder.iterdir()))


def test_a_page_is_saved(browser, site, folder):
    show(browser, site, "its words")
    browser.press("Ctrl+S")
    assert "its words" in browser.wait(lambda: contents(folder))["page.mhtml"]


def test_a_popup_cannot_write_under_another_sites_address(browser, site):
    script = f"it = window.open('http://127.0.0.1:{site.server_port}/hang'); it.document.title = 'forged'"
    show(browser, site, button(script))
    click_page(browser)
    browser.wait(lambda: len(browser.tab_titles) == 2 and site.cookies_sent_to("/hang"))
    assert evaluate(browser, "document.title") == "forged"
    browser.wait(lambda: "127.0.0.1" not in browser.control("Address").text())


def test_a_click_pays_for_one_file(browser, site, folder):
    site.pages["/file"] = attachment("f.txt")
    show(
        browser,
        site,
        button("document.body.innerHTML = '<iframe src=/file></iframe>'.repeat(4)"),
    )
    click_page(browser)
    browser.wait(lambda: len(site.cookies_sent_to("/file")) == 4 and contents(folder))
    browser.control("Download")
    assert list(contents(folder)) == ["f.txt"]
    browser.click("Download")
    browser.wait(lambda: sorted(contents(folder)) == ["f (2).txt", "f.txt"])


@pytest.mark.parametrize("attributes", ["", "target=_blank"])
def test_a_clicked_mailto_link_is_for_the_composer(browser, site, qtbot, launched, attributes):
    show(browser, site, link("mailto:ann@example.test?subject=Hi%20there", attributes))
    with qtbot.waitSignal(browser.window.mailto_opened, timeout=60_000) as opened:
        click_page(browser)
    assert opened.args == ["mailto:ann@example.test?subject=Hi%20there"]
    assert not launched


def test_a_mailto_without_a_click_is_only_offered(browser, site, qtbot):
    with qtbot.assertNotEmitted(browser.window.mailto_opened):
        show(browser, site, "")
        evaluate(browser, "location = 'mailto:ann@example.test'")
        browser.control("Write mail")
    with qtbot.waitSignal(browser.window.mailto_opened):
        browser.visit("mailto:bo@example.test")


@pytest.mark.parametrize("address", ["tel:123", "/redirect"])
def test_another_program_starts_only_when_the_person_says(browser, site, launched, address):
    site.pages["/redirect"] = lambda request: request.answer("", 302, {"Location": "tel:123"})
    show(browser, site, link(address))
    click_page(browser)
    browser.expect(f"{site.url} wants another program to open tel:123")
    browser.control("Open in another program")
    assert not launched
    browser.click("Open in another program")
    assert launched == ["tel:123"]


def test_a_page_cannot_reach_settings(browser, site):
    """It tries addresses and the shortcut, with a click behind it, and looks for a bridge."""
    script = (
        "dispatchEvent(new KeyboardEvent('keydown', {key: ',', ctrlKey: true}));"
        "for (to of ['about:settings', 'chrome://settings', 'maho-dialog:settings'])"
        "  document.body.append(Object.assign(document.createElement('iframe'), {src: to}));"
        "location = 'maho://settings'"
    )
    show(browser, site, button(script))
    click_page(browser)
    browser.expect("wants another program to open maho://settings")
    assert browser.tab_titles == ["page"]
    assert evaluate(browser, "typeof qt") == "undefined"
