"""Native bars above a page, in which Maho asks about what the page wants."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Final

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from maho.ui.widgets.controls import Button
from maho.ui.widgets.keys import holds_keyboard, keep_escape
from maho.ui.widgets.layout import column, discard
from maho.ui.widgets.notices import Notice, Tone
from maho.ui.widgets.text import Wrapped

_GUARD_MS: Final = 700

# By the label of its button.
Answers = Mapping[str, Callable[[], object]]


class Question(Notice):
    """Enter in a field gives the first answer. Esc, or the page going away, dismisses it."""

    ended = Signal()

    def __init__(
        self,
        text: str,
        answers: Answers,
        *fields: QLineEdit,
        tone: Tone = "info",
        dismissal: str = "Dismiss",
        on_dismissed: Callable[[], object] = lambda: None,
    ) -> None:
        self._buttons = [Button(label, partial(self._end, answer)) for label, answer in answers.items()]
        dismiss = Button(dismissal, self.dismiss)
        # A plain label would cut off the end of a long origin, which says whose it is.
        super().__init__(*fields, *self._buttons, dismiss, bar=True, text=Wrapped())
        self._words, self._tone = text, tone
        self._on_dismissed = on_dismissed
        self._has_ended = False
        self.setFocusProxy([*fields, *self._buttons, dismiss][0])
        for field in fields:
            field.returnPressed.connect(self._buttons[0].click)

    def pose(self) -> None:
        self.say(self._words, self._tone)

    def dismiss(self) -> None:
        self._end(self._on_dismissed)

    def event(self, event: QEvent) -> bool:
        return keep_escape(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _end(self, answer: Callable[[], object]) -> None:
        if not self._has_ended:
            self._has_ended = True
            self.ended.emit()
            discard(self)
            answer()


class GuardedQuestion(Question):
    """Its answers are dead for a moment after it appears, moves or is uncovered.

    So a page can't slide Allow under a pointer that it has set clicking.
    """

    def pose(self) -> None:
        self.setFocusProxy(self.findChildren(Button)[-1])
        self._guard = QTimer(self, singleShot=True, interval=_GUARD_MS)
        self._guard.timeout.connect(partial(self._enable, True))
        # It also moves with whatever holds it, as when a page leaves full screen.
        holder: QWidget | None = self
        while holder:
            holder.installEventFilter(self)
            holder = holder.parentWidget()
        super().pose()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Move, QEvent.Type.WindowActivate):
            self._enable(False)
            self._guard.start()
        return False

    def _enable(self, enabled: bool) -> None:
        for button in self._buttons:
            button.setEnabled(enabled)


class Questions(QWidget):
    """One a topic, so that a page can't fill the window with them."""

    def __init__(self, page_view: QWidget) -> None:
        super().__init__()
        self._page_view = page_view
        self._open: dict[str, Question] = {}
        self._bars = column(spacing=0)
        self.setLayout(self._bars)

    def ask(self, topic: str, question: Question, *, take_keyboard: bool = False) -> None:
        """The keyboard is taken only from the page, never from the address bar or another tab."""
        if earlier := self._open.get(topic):
            earlier.dismiss()
        self._open[topic] = question
        question.ended.connect(partial(self._forget, topic))
        self._bars.addWidget(question)
        question.pose()
        if take_keyboard and holds_keyboard(self._page_view):
            question.setFocus()

    def is_open(self, topic: str) -> bool:
        return topic in self._open

    def dismiss(self, topic: str) -> None:
        if question := self._open.get(topic):
            question.dismiss()

    def dismiss_all(self) -> None:
        for topic in list(self._open):
            self.dismiss(topic)

    def take_focus(self) -> None:
        for widget in self.findChildren(QWidget):
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                widget.setFocus()
                return

    def _forget(self, topic: str) -> None:
        if holds_keyboard(self._open.pop(topic)):
            self._page_view.setFocus()
