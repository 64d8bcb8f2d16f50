"""What one action of a triage asks for, as a change and in words."""

from msgspec import UNSET

from helper.api.flags import Flag
from helper.api.writes import TriageAction
from helper.store.records import Folder
from helper.store.work.tasks import Change


def flagging(action: TriageAction, mail_id: int) -> Change:
    wanted = {
        Flag.UNREAD.value: action.read if action.read is UNSET else not action.read,
        Flag.STARRED.value: action.starred,
    }
    return Change(
        mail_id,
        set_flags=sum(bit for bit, value in wanted.items() if value is True),
        clear_flags=sum(bit for bit, value in wanted.items() if value is False),
        add_labels=tuple(action.add_labels),
        remove_labels=tuple(action.remove_labels),
    )


def describe(action: TriageAction, destination: Folder | None) -> str:
    phrases = [
        destination and f"move to {destination.path}",
        action.read is not UNSET and f"mark as {'read' if action.read else 'unread'}",
        action.starred is not UNSET and ("star" if action.starred else "remove the star"),
        action.add_labels and f"label {', '.join(action.add_labels)}",
        action.remove_labels and f"remove the label {', '.join(action.remove_labels)}",
    ]
    text = ", ".join(phrase for phrase in phrases if isinstance(phrase, str))
    return text[0].upper() + text[1:]
