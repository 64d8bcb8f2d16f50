"""Qt's offscreen platform hands every new window the keyboard, as the least careful desktops do."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from maho.agents.gates import Reason
from maho.ui.approval import keyboard
from tests.support import previews


@pytest.fixture
def answer(ask):
    return ask("send", previews.message())


def try_everything(prompt):
    QApplication.clipboard().setText("send")
    prompt.field.paste()
    composed = QInputMethodEvent()
    composed.setCommitString("send")
    QApplication.sendEvent(prompt.field, composed)
    prompt.type("send")
    prompt.press("Return")
    prompt.press("Escape")


def test_only_the_word_approves(answer, person):
    prompt = person.prompt()
    prompt.turn_to()
    assert prompt.field.hasFocus()
    for wrong in ("", "sen", "draft", "send it"):
        prompt.field.selectAll()
        prompt.type(wrong)
        prompt.press("Return")
        assert not prompt.button("Approve").isEnabled()
    assert not answer.done()
    prompt.field.selectAll()
    prompt.type("send")
    prompt.click(prompt.button("Approve"))
    prompt.wait_until_closed()
    assert answer.result() == ()


@pytest.mark.parametrize("way", ["Esc", "closing", "Reject"])
def test_ways_to_reject(answer, person, way):
    prompt = person.prompt()
    prompt.turn_to()
    prompt.type("send")
    {
        "Esc": lambda: prompt.press("Escape"),
        "closing": prompt.window.close,
        "Reject": lambda: prompt.click(prompt.button("Reject")),
    }[way]()
    assert answer.exception().reason is Reason.APPROVAL_DENIED


def test_at_first_it_takes_nothing_even_once_chosen(monkeypatch, answer, person):
    monkeypatch.setattr(keyboard, "_DEAF_S", 600)
    prompt = person.prompt()
    prompt.click(prompt.field)
    try_everything(prompt)
    prompt.click(prompt.button("Approve"))
    assert prompt.field.text() == ""
    assert prompt.is_open
    assert not answer.done()


def test_a_keyboard_that_came_with_the_window_is_never_heard(answer, person, qtbot):
    prompt = person.prompt()
    assert prompt.window.testAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    prompt.window.activateWindow()
    qtbot.wait(1200)
    try_everything(prompt)
    assert prompt.field.text() == ""
    assert not answer.done()


def test_switching_to_it_focuses_the_word_and_leaving_it_forgets_the_word(browser, answer, person, qtbot):
    prompt = person.prompt()
    prompt.turn_to()
    prompt.type("send")
    browser.shell.open("")
    browser.wait(browser.window.isActiveWindow)
    prompt.window.activateWindow()
    browser.wait(prompt.field.hasFocus)
    prompt.press("Return")
    assert prompt.field.text() == ""
    assert not answer.done()
    prompt.type("send")
    prompt.press("Enter")
    assert answer.result() == ()


def test_keys_for_one_prompt_never_reach_the_next(ask, answer, person, browser, qtbot):
    second = ask("send", previews.message())
    first = person.prompt()
    browser.wait(lambda: "1 more waiting" in first.labels)
    first.approve("send")
    prompt = person.prompt()
    assert prompt.window is not first.window
    try_everything(prompt)
    qtbot.wait(1200)
    try_everything(prompt)
    assert prompt.field.text() == ""
    assert (answer.done(), second.done()) == (True, False)


def test_one_notification_in_mahos_words(browser, monkeypatch, ask, person):
    said = []
    monkeypatch.setattr(browser.shell.tray, "isVisible", lambda: True)
    monkeypatch.setattr(browser.shell.tray, "showMessage", lambda *words: said.append(words[:2]))
    for _ in range(2):
        ask("send", previews.message("Secret"), "Secret")
    prompt = person.prompt()
    browser.wait(lambda: "1 more waiting" in prompt.labels)
    assert said == [("Approve sending a mail", "An agent is waiting for your answer in Maho.")]
