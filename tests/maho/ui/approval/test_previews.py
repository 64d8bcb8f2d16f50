import re

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton

from helper.api.previews import Recipient
from maho.ui.mail.writing.review import Review
from maho.ui.widgets import filling
from tests.support import previews

KINDS = previews.every_kind()
DISGUISING = re.compile(
    "[\u202a-\u202e\u200b\u2028\x00-\x08\x0b-\x1f\U000e0000-\U000e007f]|[\u0300-\u036f]{6}"
)


def is_on_screen(widget):
    return widget.visibleRegion().boundingRect() == widget.rect() and widget.screen().geometry().contains(
        QRect(widget.mapTo(widget.window(), QPoint()), widget.size())
    )


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        (
            "send",
            ["Work", "mia@example.net", "دانة الحربي", "Bcc\nstranger@example.com", "1 in Bcc", "1 new"],
        ),
        ("draft", ["studio 🎉", "> Can you send it", "?id=247164", "/home/mia/lease.pdf", "No pets."]),
        ("flag", ["4 mails:  Mark as read, star", "deals@shop.example | Daily Deals | Offer number 0"]),
        ("triage", ["3 mails to Trash", "The agent says: “Old news”", "20 mails, such as", "a123m45"]),
        ("folder", ["Projects/Studio", "Work"]),
        ("save", ["/home/mia/Downloads", "invoice.pdf", "2 files"]),
        ("add", ["your password then goes to:\nimap.example.net\nsmtp.example.net"]),
        ("delete", ["4,150 messages"]),
        ("impossible", ["There is no mail with that id.", "Nothing will change"]),
    ],
)
def test_what_each_kind_shows(ask, person, kind, shown):
    ask(*KINDS[kind])
    text = person.prompt().text
    assert [part for part in [*shown, "Claude Code", " left"] if part not in text] == []


@pytest.mark.parametrize("attack", previews.HOSTILE)
def test_no_text_disguises_or_displaces_anything(ask, person, attack):
    text = previews.HOSTILE[attack]
    for kind, (word, preview) in previews.every_kind(text).items():
        ask(word, preview, text)
        prompt = person.prompt()
        assert re.fullmatch("Approve [a-z' -]+", prompt.window.windowTitle())
        assert not DISGUISING.search(prompt.text)
        assert all(
            map(is_on_screen, [prompt.field, *map(prompt.button, ["Approve", "Reject", "Reject all"])])
        )
        for label in prompt.window.findChildren(QLabel):
            assert label.textFormat() == Qt.TextFormat.PlainText
            assert len(label.text()) < 500
            assert "\n" not in label.text()
        if kind == "send":
            assert {"ann@example.org", "dana@example.org", "stranger@example.com"} <= set(prompt.labels)
            assert "3 recipients · 2 attachments · 1 link · " in prompt.text
        if kind == "move":
            assert [row.text(0).strip("\u200e") for row in prompt.rows[1:]] == ["ann@example.org"] * 4
        prompt.click(prompt.button("Reject"))
        prompt.wait_until_closed()


def test_a_megabyte_can_be_read_to_its_end(browser, ask, person):
    ask("send", previews.message(previews.HOSTILE["megabyte"]))
    prompt = person.prompt()
    assert "Body: 7 lines, 1,000,066 characters" in prompt.labels
    prompt.button("Show all").click()
    readers = {reader.accessibleName(): reader for reader in prompt.window.findChildren(QPlainTextEdit)}
    for name in ("Body", "The whole text"):
        browser.wait(lambda name=name: readers[name].document().characterCount() > 1_000_003)
        browser.wait(lambda name=name: "END" in readers[name].toPlainText())
        assert readers[name].toPlainText().count("W") == 1_000_000
        assert readers[name].verticalScrollBar().value() == 0
    assert "Scroll for more" in prompt.labels


def test_nothing_is_approved_until_every_text_is_there(browser, ask, person, monkeypatch):
    monkeypatch.setattr(filling, "QTimer", lambda parent, interval: QTimer(parent, interval=10**9))
    long = "line\n" * 200 + "END"
    message = previews.message()
    answer = ask(
        "send", replace(message, body=long, attachments=[replace(message.attachments[1], text=long)])
    )
    prompt = person.prompt()
    prompt.turn_to()
    prompt.type("send")
    stalled = [one for one in prompt.window.findChildren(filling.Filler) if one.is_filling]
    assert len(stalled) == 2
    for filler in stalled:
        prompt.press("Return")
        assert not prompt.button("Approve").isEnabled()
        assert "The text is still loading…" in prompt.labels
        filler.findChild(QTimer).start(1)
        browser.wait(lambda filler=filler: not filler.is_filling)
    assert prompt.text.count("END") == 2
    assert not answer.done()
    prompt.press("Return")
    assert answer.result(60) == ()


def test_a_reviewed_draft_waits_for_its_text_too(qtbot):
    qtbot.addWidget(review := Review(replace(previews.message(), body="line\n" * 200 + "END")))
    (send,) = (button for button in review.findChildren(QPushButton) if button.text() == "Send")
    assert not send.isEnabled()
    qtbot.waitUntil(send.isEnabled, timeout=60_000)
    assert any(reader.toPlainText().endswith("END") for reader in review.findChildren(QPlainTextEdit))


def test_a_long_address_wraps_and_a_look_alike_is_marked(ask, person):
    long = "boss@example.net." + "w" * 220 + ".example"
    addresses = [long, "ann@exаmple.org"]
    ask("send", previews.message(recipients=[Recipient("to", "", each, False) for each in addresses]))
    prompt = person.prompt()
    (label,) = (label for label in prompt.window.findChildren(QLabel) if label.text() == long)
    assert label.height() >= label.heightForWidth(label.width()) > 2 * label.fontMetrics().height()
    assert prompt.labels.count("Unusual letters") == 1


def test_unticked_rows_are_numbered_as_in_the_preview(ask, person):
    changes = previews.changes(by_query=9_995)
    answer = ask("triage", changes)
    prompt = person.prompt()
    prompt.turn_to()
    prompt.toggle("news@paper.example")
    prompt.toggle("Offer number 1,")
    prompt.toggle("Move to Trash")
    news = [2 + at for at, mail in enumerate(changes.actions[1].mails) if mail.sender.startswith("news")]
    unticked = (1, *news, 9_997, 9_998, 9_999)
    assert f"{10_000 - len(unticked):,} of 10,000 ticked" in prompt.text
    prompt.type("triage")
    prompt.press("Return")
    assert answer.result() == unticked


def test_only_triage_has_tick_boxes(ask, person):
    answer = ask(*KINDS["move"])
    prompt = person.prompt()
    prompt.toggle("Offer number 1,")
    prompt.approve("move")
    assert answer.result() == ()
