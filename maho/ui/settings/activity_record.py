"""Keeps the record of agents' changes true to what has become of them."""

from contextlib import suppress
from dataclasses import replace

from msgspec.structs import asdict

from helper.api.errors import MailError
from helper.api.writes import Changed, OutcomeOf, Undo
from maho.agents.activity import Entry
from maho.agents.writing import in_brief
from maho.ui.crossing import CoreLink


async def follow_up(link: CoreLink, entry: Entry) -> None:
    """The journal may have got on since the agent was answered."""
    if entry.undo and ("queued" in entry.detail or entry.detail == "unknown"):
        with suppress(MailError):
            result = await link.ask(OutcomeOf(entry.undo))
            if not result.queued and (result.done or result.failed):
                entry.detail = in_brief(asdict(result))
                link.record_activity(entry)


async def take_back(link: CoreLink, entry: Entry) -> Changed:
    result = await link.ask(Undo(entry.undo))
    link.record_activity(replace(entry, undo="", detail=f"{entry.detail}, then undone"))
    return result
