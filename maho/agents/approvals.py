"""The queue of writes that wait for the person's word. It lives on the core's thread."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from helper.api.previews import Preview
from maho.agents.gates import Denied, Reason


@dataclass(frozen=True, eq=False)
class Prompt:
    word: str
    # The client's own name for itself: untrusted.
    caller: str
    preview: Preview
    # By `time.monotonic`.
    deadline: float
    # The ids of those that it would change.
    accounts: tuple[str, ...] = ()
    # The unticked rows once approved. Whoever ends this future ends the prompt.
    answer: asyncio.Future[tuple[int, ...]] = field(default_factory=asyncio.Future)


class Approvals:
    def __init__(self) -> None:
        # Until a window system says otherwise, nobody can be asked.
        self.can_show = False
        # The first is the one to show. Replaced, never changed, so that any thread may read it.
        self.queue: tuple[Prompt, ...] = ()
        self.listeners: list[Callable[[], None]] = []

    async def ask(self, prompt: Prompt) -> tuple[int, ...]:
        """Returns the rows that the person unticked, or raises Denied."""
        if not self.can_show:
            raise Denied(Reason.APPROVAL_REQUIRED)
        self._set_queue((*self.queue, prompt))
        try:
            async with asyncio.timeout(prompt.deadline - time.monotonic()):
                return await prompt.answer
        except TimeoutError:
            raise Denied(Reason.APPROVAL_REQUIRED) from None
        finally:
            self._set_queue(tuple(other for other in self.queue if other is not prompt))

    def approve(self, prompt: Prompt, typed: str, unticked: Iterable[int] = ()) -> None:
        if self.queue[:1] == (prompt,) and not prompt.answer.done() and is_word(typed, prompt.word):
            prompt.answer.set_result(tuple(unticked))

    def reject(self, prompt: Prompt) -> None:
        if not prompt.answer.done():
            prompt.answer.set_exception(Denied(Reason.APPROVAL_DENIED))

    def reject_all(self) -> None:
        for prompt in self.queue:
            self.reject(prompt)

    def reject_about(self, account_id: str) -> None:
        for prompt in self.queue:
            if account_id in prompt.accounts:
                self.reject(prompt)

    def _set_queue(self, queue: tuple[Prompt, ...]) -> None:
        self.queue = queue
        for listener in self.listeners:
            listener()


def is_word(typed: str, word: str) -> bool:
    return typed.strip().lower() == word
