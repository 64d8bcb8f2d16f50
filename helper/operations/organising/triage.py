"""Preparing flags and moves. Each is a triage of one action."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from msgspec import structs

from helper.api.errors import MailError
from helper.api.flags import Role
from helper.api.limits import LIMITS
from helper.api.previews import Action, AffectedMail, ChangesPreview
from helper.api.writes import FlagMail, MoveMail, Problem, Triage, TriageAction
from helper.operations.context import Context
from helper.operations.finding import find_folder, find_mail
from helper.operations.organising.actions import describe, flagging
from helper.operations.organising.changing import MOVED_MEANWHILE, Step, carry_out, tally
from helper.operations.organising.routes import has_fixed_sent, moving
from helper.operations.organising.triage_checks import (
    check_confirmed,
    check_count,
    check_keywords,
    check_triage,
    moves,
)
from helper.operations.plans import Plan, Settled
from helper.operations.queries import read_query, searches_for
from helper.operations.view import View
from helper.store.folder_names import folders_asked_for
from helper.store.records import Folder, StoredMail
from helper.store.work.reflecting import awaited_folders

_MOVED_EARLIER: Final = "An earlier action moves it elsewhere, so a later one leaves it out."


def plan_flags(context: Context, request: FlagMail) -> Plan | Settled:
    return plan_triage(context, Triage([TriageAction(**structs.asdict(request))]))


def plan_move(context: Context, request: MoveMail) -> Plan | Settled:
    action = TriageAction(
        request.email_ids, request.query, folder_id=request.folder_id, target=request.target
    )
    return plan_triage(context, Triage([action], request.confirm))


def plan_triage(context: Context, request: Triage) -> Plan | Settled:
    check_triage(request)
    with context.views(context.copies()) as views:
        planner = _Planner(context, views)
        for action in request.actions:
            if planner.is_trash(action):
                check_confirmed(request)
            if not any(map(_has_label_folders, views)):
                check_keywords(action)
        actions = [shown for action in request.actions for shown in planner.add(action)]
    if not planner.steps and context.audience.may_read:
        return Settled(tally([], planner.problems, skipped=0))
    return Plan(
        ChangesPreview(actions, [f"{problem.id}: {problem.reason}" for problem in planner.problems]),
        {step.account_id for step in planner.steps},
        partial(carry_out, planner.steps, planner.problems),
    )


class _Planner:
    def __init__(self, context: Context, views: list[View]) -> None:
        # One for each row of the preview, in its order.
        self.steps: list[Step] = []
        self.problems: list[Problem] = []
        self._context = context
        self._views = views
        self._moving: dict[str, int] = {}

    def is_trash(self, action: TriageAction) -> bool:
        try:
            view, folder = find_folder(self._views, action.folder_id)
        except MailError:
            return False
        return _in_trash(view, folder)

    def add(self, action: TriageAction) -> Iterator[Action]:
        """One shown action for each account, as each has folders of its own."""
        for view, mails in self._chosen(action).items():
            try:
                destination = self._destination(view, action)
                if not _has_label_folders(view):
                    check_keywords(action)
            except MailError as error:
                self.problems += [Problem(view.row(mail)["id"], str(error)) for mail in mails]
                continue
            affected = list(self._add_steps(view, mails, action, destination))
            if affected:
                to_trash = bool(destination and _in_trash(view, destination))
                yield Action(describe(action, destination), action.reason, action.query, to_trash, affected)
        check_count(max(len(self.steps), len(self.problems)))

    def _add_steps(
        self, view: View, mails: list[StoredMail], action: TriageAction, destination: Folder | None
    ) -> Iterator[AffectedMail]:
        """Yields each step's row of the preview."""
        paths = {folder.id: folder.path for folder in view.folders}
        named = [] if action.email_ids else folders_asked_for(read_query(action.query), view.folders)
        fixed_sent = has_fixed_sent(view.folders)
        for mail in mails:
            row = view.row(mail)
            if destination and self._moving.setdefault(row["id"], destination.id) != destination.id:
                self.problems.append(Problem(row["id"], _MOVED_EARLIER))
                continue
            if not (homes := view.reader.homes(mail.key)):
                self.problems.append(Problem(row["id"], MOVED_MEANWHILE))
                continue
            # Of a mail that is in several folders, the copy to move is the one that the query names.
            source = next((folder for folder in named if folder in homes), homes[0])
            change = flagging(action, mail.id)
            if destination:
                change = moving(change, homes, source, destination, fixed_sent=fixed_sent)
            self.steps.append(Step(view.account.id, change))
            where = (view.account.name, paths[change.source or source.id])
            yield AffectedMail(row["sender"], row["subject"], row["date"], *where)

    def _chosen(self, action: TriageAction) -> dict[View, list[StoredMail]]:
        chosen: dict[View, list[StoredMail]] = {}
        if not action.email_ids:
            searches = searches_for(self._context, self._views, read_query(action.query))
            for view in self._views:
                keys = searches[view.account.id].newest(limit=LIMITS.changed_mails + 1)
                check_count(len(keys))
                chosen[view] = view.reader.mails(keys)
        for email_id in dict.fromkeys(email_id.strip() for email_id in action.email_ids):
            try:
                view, mail = find_mail(self._views, email_id)
                chosen.setdefault(view, []).append(mail)
            except MailError as error:
                self.problems.append(Problem(email_id[:40], str(error)))
        return chosen

    def _destination(self, view: View, action: TriageAction) -> Folder | None:
        if not moves(action):
            return None
        if action.target:
            for folder in view.folders_with(Role(action.target)):
                return folder
            raise MailError(
                f"The account has no {action.target} folder. Create one, or choose another folder."
            )
        owner, folder = find_folder(self._views, action.folder_id)
        if owner is not view:
            raise MailError("The chosen folder is in another account than the mail.")
        unknown_to_server = view.account.imap and folder.server_name is None
        if unknown_to_server and folder.id not in awaited_folders(self._context.copy(view.account.id)):
            raise MailError("The chosen folder holds only other folders.")
        return folder


def _in_trash(view: View, folder: Folder) -> bool:
    return any(f"{folder.path}/".startswith(f"{trash.path}/") for trash in view.folders_with(Role.TRASH))


def _has_label_folders(view: View) -> bool:
    return any(folder.kind for folder in view.folders)
