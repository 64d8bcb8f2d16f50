"""The four steps from Mail on to a connected agent. Each holds the very controls that Settings has."""

from collections.abc import Callable
from typing import Final, NamedTuple

from PySide6.QtWidgets import QWidget

from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED
from maho.ui.crossing import CoreLink
from maho.ui.settings import about
from maho.ui.settings.bound import SettingSwitch
from maho.ui.start.step import Stage, Step
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import STRETCH, column, group, row, scroll_to
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.text import Text, counted

_ACCOUNTS: Final = 1
_ALL_SET: Final = "All set. The toolbar shows what agents read, and blocks them in one click."


class Progress(NamedTuple):
    """In the order of the steps."""

    mail_on: bool
    # None until the helper has said.
    accounts: int | None
    consent: bool
    agent: bool

    @property
    def may_be_complete(self) -> bool:
        return self.mail_on and self.accounts != 0 and self.consent and self.agent


class Guide(QWidget):
    def __init__(self, link: CoreLink, dismiss: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self._steps = (
            Step(1, "Turn on Mail", lambda: SettingSwitch(link, MAIL_ENABLED, about.MAIL)),
            # It goes on to show the first sync, and anything that signing in had to say.
            Step(2, "Add an account, or import mail", self._accounts, stays_open=True),
            Step(3, "Let agents read it", lambda: SettingSwitch(link, READ_ALLOWED, about.READING)),
            Step(4, "Connect an agent", self._connecting),
        )
        self._problem = Notice()
        self._all_set = Notice(Button("Done", dismiss, "primary"))
        self._hide = Button("Hide this guide", dismiss, "link")
        welcome = column(
            Text("Welcome to Maho", "title"),
            Text("A browser that lets an AI agent use your mail, on your terms.", "muted"),
            spacing=4,
        )
        welcome.setContentsMargins(0, 0, 0, 8)
        self.setLayout(
            column(welcome, self._problem, self._all_set, *self._steps, row(self._hide, STRETCH), spacing=10)
        )

    def show_progress(self, progress: Progress) -> None:
        done = [bool(fact) for fact in progress]
        notes = ("On", counted(progress.accounts or 0, "account"), "Allowed", "Connected")
        for index, (step, note) in enumerate(zip(self._steps, notes, strict=True)):
            stage: Stage = "done" if done[index] else "next" if all(done[:index]) else "later"
            if index == _ACCOUNTS and progress.mail_on and progress.accounts is None:
                step.show_stage("later", "Mail is starting…")
            else:
                step.show_stage(stage, note if done[index] else "")
        obstacle = self._obstacle(progress)
        is_all_set = all(done) and not obstacle
        if is_all_set and self._all_set.isHidden():
            scroll_to(self._all_set)
        self._all_set.say(_ALL_SET if is_all_set else None, "good")
        self._hide.setVisible(not is_all_set)
        self._problem.say(obstacle, "warning")

    def _obstacle(self, progress: Progress) -> str | None:
        if problem := self._link.settings.problem:
            return f"{problem} Reset it in Settings."
        if progress.mail_on and (problem := self._link.helper_problem):
            return f"The mail helper has a problem: {problem} See Settings > {MAIL_ENABLED.page}."
        if self._link.conditions.tools_blocked:
            return "Agents are blocked. Unblock them in the toolbar."
        return None

    def _accounts(self) -> QWidget:
        from maho.ui.settings.accounts import Accounts

        return Accounts(self._link)

    def _connecting(self) -> QWidget:
        from maho.ui.settings.connect import ConnectCard

        card = ConnectCard(self._link.profile)
        card.setObjectName("inner")
        card.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
        waiting = Text("This step ticks itself off once an agent has connected.", "muted")
        return group(column(card, Text(about.RESTARTING, "muted"), waiting, spacing=10))
