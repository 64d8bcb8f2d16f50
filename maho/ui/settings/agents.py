"""Settings > Agents: what they may do, and how to connect one."""

from typing import Final

from maho.agents.callers import Caller
from maho.agents.catalogue import TOOLS
from maho.agents.gates import Conditions, Reason, closed_gate
from maho.agents.scopes import Scope
from maho.profile.settings import APPROVAL_TIMEOUT_S, MAIL_ENABLED, READ_ALLOWED, TOOL_POLICY
from maho.ui.crossing import CoreLink
from maho.ui.settings import about
from maho.ui.settings.bound import SettingNumber, SettingSwitch
from maho.ui.settings.connect import ConnectCard
from maho.ui.settings.http import HttpCard
from maho.ui.settings.tokens import TokenList
from maho.ui.widgets.layout import Card, Divider, Page
from maho.ui.widgets.notices import Status, Tone
from maho.ui.widgets.text import Text, counted

_ABOUT_BLOCKING: Final = (
    "Takes every mail tool away at once, whatever else is allowed, and ends calls under way."
)
_ABOUT_APPROVING: Final = (
    "A prompt that gets no answer in this time closes, and nothing is done. Many clients give up on a call"
    " after 60 seconds."
)
_WHY_NONE: Final[dict[Reason, tuple[str, Tone]]] = {
    Reason.FEATURE_DISABLED: (f"{MAIL_ENABLED.label} is off under {MAIL_ENABLED.page}", "quiet"),
    Reason.HELPER_STARTING: ("the mail helper is starting", "info"),
    Reason.HELPER_UNAVAILABLE: (f"the mail helper isn't running. See {MAIL_ENABLED.page}", "warning"),
    Reason.POLICY_DENIED: ("all tools are blocked", "bad"),
}


class AgentsPage(Page):
    TITLE: Final = READ_ALLOWED.page

    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._link = link
        self._access = Status()
        permissions = Card().fill(
            SettingSwitch(link, READ_ALLOWED, about.READING),
            Divider(),
            SettingSwitch(link, TOOL_POLICY, _ABOUT_BLOCKING),
            Divider(),
            SettingNumber(link, APPROVAL_TIMEOUT_S, _ABOUT_APPROVING, "seconds"),
            Divider(),
            self._access,
        )
        self.fill(
            Text(self.TITLE, "title"),
            permissions,
            Text(about.RESTARTING, "muted"),
            _heading("Connect a client"),
            ConnectCard(link.profile),
            _heading("HTTP"),
            HttpCard(link),
            TokenList(link),
        )
        self._refresh()
        link.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self._access.say(*_access(self._link.conditions))


def _heading(title: str) -> Text:
    heading = Text(title, "heading")
    heading.setContentsMargins(0, 10, 0, 0)
    return heading


def _access(now: Conditions) -> tuple[str, Tone]:
    caller = Caller("", frozenset(Scope))
    gates = [(tool, closed_gate(tool, caller, now)) for tool in TOOLS.values()]
    tools = [tool for tool, gate in gates if gate is None]
    if not tools:
        why, tone = _WHY_NONE[next(gate for _, gate in gates if gate)]
        return f"Agents now get no mail tools: {why}.", tone
    writes = sum(bool(tool.word) for tool in tools)
    asking = f"{counted(writes, 'tool')} that act only with your typed approval."
    if reads := len(tools) - writes:
        return f"Agents now get {counted(reads, 'tool')} that read mail, and {asking}", "good"
    return f"Agents can't read mail. They get {asking}", "info"
