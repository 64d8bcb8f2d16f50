"""What is wrong with a flag, move or triage whatever the mail."""

import re

from msgspec import UNSET

from helper.api.errors import BadRequest, quoted
from helper.api.limits import LIMITS
from helper.api.writes import Triage, TriageAction
from helper.imap.responses import is_label
from helper.operations.organising.folders import is_folder_name


def check_triage(request: Triage) -> None:
    for action in request.actions:
        if bool(action.email_ids) == bool(action.query.strip()):
            raise BadRequest("Give either email_ids or query.")
        if action.folder_id and action.target:
            raise BadRequest("Give either folder_id or target.")
        if (
            not (moves(action) or action.add_labels or action.remove_labels)
            and action.read is action.starred is UNSET
        ):
            raise BadRequest("There is nothing to change. Give a flag, a label, or a folder to move to.")
        _check_labels(action)
        if action.target == "trash":
            check_confirmed(request)
    check_count(sum(len(action.email_ids) for action in request.actions))


def moves(action: TriageAction) -> bool:
    return bool(action.folder_id or action.target)


def check_confirmed(request: Triage) -> None:
    if not request.confirm:
        raise BadRequest(
            "Moving mail to Trash needs confirm=true. Ask the person first, or archive it instead."
        )


def check_count(count: int) -> None:
    if count > LIMITS.changed_mails:
        raise BadRequest(
            f"One change covers {LIMITS.changed_mails:,} mails at most. Split it, by date for example."
        )


def check_keywords(action: TriageAction) -> None:
    """For an account whose labels are IMAP keywords."""
    for label in (*action.add_labels, *action.remove_labels):
        if not (re.fullmatch(r"[A-Za-z0-9$_.+/:@&#!-]{1,50}", label) and is_label(label)):
            raise BadRequest(
                f"{quoted(label)} can't be a label. IMAP takes up to 50 ASCII letters, digits, dashes and"
                " the like, with no spaces, and reserves Junk and most names that start with $."
            )


def _check_labels(action: TriageAction) -> None:
    for label in (*action.add_labels, *action.remove_labels):
        if not all(map(is_folder_name, label.split("/"))):
            raise BadRequest(f"{quoted(label)} can't be a label. Use up to 100 characters, and none of % *.")
    if {label.lower() for label in action.add_labels} & {label.lower() for label in action.remove_labels}:
        raise BadRequest("A label is both in add_labels and in remove_labels. Choose one.")
