"""Flags, moves and triage."""

from collections import Counter
from typing import Final

from helper.api.previews import ChangesPreview
from maho.ui.approval.mail_list import MailList
from maho.ui.approval.parts import PreviewWidget, section
from maho.ui.widgets.layout import Item, column
from maho.ui.widgets.notices import callout
from maho.ui.widgets.reveal import excerpt
from maho.ui.widgets.text import Text, counted
from maho.ui.widgets.untrusted import Reader, value

_TITLES: Final = {"flag": "flagging mail", "move": "moving mail", "triage": "a clean-up"}


class ChangesView(PreviewWidget):
    def __init__(self, changes: ChangesPreview, word: str) -> None:
        super().__init__()
        self.title = _TITLES[word]
        actions = changes.actions
        self._total = sum(len(action.mails) for action in actions)
        self._list = MailList(actions, tickable=word == "triage")
        self._ticked = Text(role="muted")
        self._list.ticks_changed.connect(self._count_ticks)

        above: list[Item] = []
        if trashed := sum(len(action.mails) for action in actions if action.to_trash):
            above.append(callout("bad", Text(f"This moves {counted(trashed, 'mail')} to Trash.", "strong")))
        if len(actions) > 1:
            totals: Counter[str] = Counter()
            for action in actions:
                totals[excerpt(action.description, 60)] += len(action.mails)
            summary = "  ·  ".join(f"{description}: {count:,}" for description, count in totals.items())
            above.append(value(summary, "strong", 300))
        heading = counted(self._total, "mail") + (f", {len(actions)} actions" if len(actions) > 1 else "")
        accounts = {mail.account for action in actions for mail in action.mails}
        if len(accounts) == 1:
            heading += f" in {excerpt(accounts.pop(), 60)}"
        mails = section(heading, self._list)

        below: list[Item] = []
        if word == "triage":
            below.append(self._ticked)
            self._count_ticks()
        if changes.problems:
            problems = Reader("Left out", "\n".join(excerpt(problem, 300) for problem in changes.problems))
            problems.setFixedHeight(40 if len(changes.problems) == 1 else 72)
            below.append(section(f"Left out, as it can't be done: {len(changes.problems):,}", problems))
        self.setLayout(column(*above, mails, *below, spacing=10, grow=mails))

    def unticked(self) -> list[int]:
        return self._list.unticked()

    def _count_ticks(self) -> None:
        ticked = self._total - len(self.unticked())
        self._ticked.setText(f"{ticked:,} of {self._total:,} ticked. Untick what should stay as it is.")
