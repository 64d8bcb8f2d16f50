"""Settings > Activity: who called what, when, and how it ended."""

from functools import partial
from typing import Final

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.writes import Changed
from maho.agents.activity import Entry, Outcome
from maho.agents.catalogue import TOOLS
from maho.agents.gates import Reason
from maho.errors import MahoError
from maho.ui.crossing import CoreLink
from maho.ui.settings.activity_record import follow_up, take_back
from maho.ui.widgets.controls import Button, Switch
from maho.ui.widgets.layout import STRETCH, Card, Divider, Page, column, keep_only, row
from maho.ui.widgets.notices import Notice, Status, Tone
from maho.ui.widgets.polling import Poller
from maho.ui.widgets.reveal import excerpt
from maho.ui.widgets.text import Text, Wrapped, counted, tooltip

_ABOUT: Final = (
    f"Every call that an agent makes to a mail tool is kept here for {LIMITS.activity_days} days. The record"
    " holds ids and outcomes, never searches, text or codes. Programs choose their own names."
)
_PAGE_ROWS: Final = 50
_GATES: Final[dict[str, str]] = {
    Reason.TOOL_UNKNOWN: "it has no such tool",
    Reason.FEATURE_DISABLED: "Mail was off",
    Reason.HELPER_STARTING: "the mail helper was starting",
    Reason.HELPER_UNAVAILABLE: "the mail helper wasn't running",
    Reason.POLICY_DENIED: "all tools were blocked",
    Reason.READ_CONSENT_REQUIRED: "reading wasn't allowed",
    Reason.APPROVAL_DENIED: "you rejected it",
    Reason.APPROVAL_REQUIRED: "you didn't answer in time, or couldn't be asked",
}
_TONES: Final[dict[str, Tone]] = {Outcome.APPROVED: "good", Outcome.DENIED: "bad", Outcome.FAILED: "warning"}


class ActivityPage(Page):
    TITLE: Final = "Activity"

    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        self._limit = _PAGE_ROWS
        self._rows: dict[int, _Row] = {}
        self._row_column = column(spacing=10)
        self._filter = Switch("Hide allowed reads")
        self._empty = Text("No calls yet.", "muted")
        self._problem = Notice()
        self._outcome = Notice()
        self._older = Button("Show older", self._show_older)
        self.fill(
            Text(self.TITLE, "title"),
            Text(_ABOUT, "muted"),
            self._problem,
            self._outcome,
            Card().fill(self._filter, self._empty, self._row_column),
            row(self._older, STRETCH),
        )
        self._older.hide()
        self._poller = Poller(link, self, self._refresh)
        self._filter.toggled.connect(self._poller.restart)

    def _show_older(self) -> None:
        self._limit *= 2
        self._poller.restart()

    async def _refresh(self) -> None:
        try:
            latest = await self._link.activity(self._limit + 1, without_reads=self._filter.isChecked())
        except MahoError as error:
            self._problem.say(str(error))
            self._empty.hide()
            return
        self._problem.clear()
        entries = latest[: self._limit]
        for entry in entries:
            await follow_up(self._link, entry)
        keep_only(self._rows, (entry.at for entry in entries))
        place = 0
        for entry in entries:
            if entry.at not in self._rows:
                self._rows[entry.at] = _Row(entry, Button("Undo", partial(self._start_undo, entry.at)))
                self._row_column.insertWidget(place, self._rows[entry.at])
            self._rows[entry.at].show_entry(entry)
            place = self._row_column.indexOf(self._rows[entry.at]) + 1
        self._empty.setVisible(not entries)
        self._older.setVisible(len(latest) > self._limit)

    def _start_undo(self, at: int) -> None:
        self._rows[at].setEnabled(False)
        self._link.spawn(self._undo(self._rows[at].entry))

    async def _undo(self, entry: Entry) -> None:
        try:
            self._outcome.say(*_undone(await take_back(self._link, entry)))
        except MailError as error:
            self._outcome.say(str(error))
        await self._refresh()
        if entry.at in self._rows:
            self._rows[entry.at].setEnabled(True)
        self.ensureWidgetVisible(self._outcome)


class _Row(QWidget):
    def __init__(self, entry: Entry, undo: Button) -> None:
        super().__init__()
        self.entry = entry
        self._undo = undo
        self._status = Status()
        what = TOOLS[entry.tool].title if entry.tool in TOOLS else "An unknown tool"
        when = QDateTime.fromMSecsSinceEpoch(entry.at // 10**6).toString("d MMM, HH:mm:ss")
        undo.setAccessibleDescription(f"{what}, {when}")
        call = column(
            Text(what, "strong"), Wrapped(f"{when} · {excerpt(entry.caller, 40)}", "muted"), spacing=2
        )
        outcome = row(self._status, undo, grow=self._status)
        line = row(call, outcome)
        line.setStretch(0, 1)
        line.setStretch(1, 1)
        self.setLayout(column(Divider(), line, spacing=10))

    def show_entry(self, entry: Entry) -> None:
        self.entry = entry
        detail = _GATES.get(entry.detail, entry.detail)
        went_wrong = "failed" in detail or "unknown" in detail
        tone = "warning" if went_wrong else _TONES.get(entry.outcome, "quiet")
        self._status.say(entry.outcome.capitalize() + (detail and f": {detail}"), tone)
        self._undo.setVisible(bool(entry.undo))
        self.setToolTip(entry.ids and tooltip(f"Ids: {entry.ids}"))


def _undone(result: Changed) -> tuple[str, Tone]:
    lines = [f"Put {counted(result.done + result.queued, 'mail')} back as before."]
    if result.queued:
        lines.append("The server will be told once it can be reached.")
    if left := result.failed + result.skipped:
        lines.append(f"{counted(left, 'mail')} couldn't be put back.")
        lines += dict.fromkeys(excerpt(problem.reason, 200) for problem in result.problems[:3])
    return " ".join(lines), "warning" if left else "good"
