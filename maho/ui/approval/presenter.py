"""Keeps one window open for the first prompt in the queue."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from maho.ui.crossing import CoreLink
from maho.ui.widgets.layout import discard

if TYPE_CHECKING:
    from maho.ui.approval.window import PromptWindow


class Presenter(QObject):
    def __init__(self, link: CoreLink, notify: Callable[[str, str], None], parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self._notify = notify
        self._window: PromptWindow | None = None
        link.prompts_changed.connect(self._follow_queue)

    def dismiss(self) -> None:
        if self._window:
            discard(self._window)
            self._window = None

    def bring_forward(self) -> None:
        """For when the person asks to see it."""
        if self._window:
            self._window.showNormal()
            self._window.raise_()
            self._window.activateWindow()

    def _follow_queue(self) -> None:
        queue = self._link.prompts
        # The old window goes first, so that the keyboard returns to where it came from.
        if self._window and queue[:1] != (self._window.prompt,):
            self.dismiss()
        if not queue:
            return
        if self._window is None:
            # Imported late, so that the first window needn't wait for it.
            from maho.ui.approval.window import PromptWindow

            self._window = window = PromptWindow(queue[0])
            window.approved.connect(partial(self._link.approve, window.prompt))
            window.rejected.connect(partial(self._link.reject, window.prompt))
            window.all_rejected.connect(self._link.reject_all)
            window.show()
            self._notify(window.windowTitle(), "An agent is waiting for your answer in Maho.")
        self._window.show_waiting(len(queue) - 1)
