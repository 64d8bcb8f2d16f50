"""The plan that a new draft and an update both end in."""

import secrets
import sqlite3
from collections.abc import Sequence

from helper.api.errors import MailError, quoted
from helper.api.flags import Flag, Role
from helper.api.ids import Kind
from helper.api.writes import Commit, DraftSaved
from helper.message.compose import head
from helper.message.compose.model import Recipe
from helper.operations import journalled
from helper.operations.context import Context
from helper.operations.outgoing.draft_preview import draft_saved, preview_of
from helper.operations.outgoing.draft_state import Draft
from helper.operations.plans import Plan
from helper.store.copy import Copy
from helper.store.intake.entries import id_of
from helper.store.work import drafts, journal
from helper.store.work.tasks import Expunge, Task, Upload


def plan_storing(
    context: Context,
    copy: Copy,
    raw: bytes,
    recipe: Recipe | None,
    *,
    answers: int | None,
    warnings: Sequence[str],
    replacing: Draft | None = None,
    drawing_on: Copy | None = None,
) -> Plan:
    preview = preview_of(context, copy, "update" if replacing else "save", raw, recipe, warnings)
    mail = id_of(copy.account, raw)

    def store(context: Context, _: Commit) -> DraftSaved:
        batch = secrets.token_hex(8)
        if replacing:
            # Offline, the worst that can come of a change made elsewhere is a second draft.
            journalled.refresh_folder(context, copy, replacing.folder(context))
        folder = replacing.folder(context) if replacing else journalled.folder_for(context, copy, Role.DRAFTS)
        tasks: list[Task] = [Upload(mail, folder, Flag.DRAFT.value, head.message_id(raw))]
        with copy.work.transaction() as connection:
            if replacing:
                changeable(context, connection, replacing)
                drafts.retire(connection, replacing.mail, replaced=True)
                tasks.append(Expunge(replacing.mail, folder))
            drafts.add(connection, mail, drafts.Record(context.audience.agent, recipe, answers))
            journal.append(connection, batch, tasks, raw)
        upload = journalled.apply(context, copy, batch)[0]
        remark = "" if upload.outcome else " Maho holds the draft until the server takes it."
        return draft_saved(Kind.EMAIL.spell(copy.account.id, mail), preview, remark)

    return Plan(preview, {copy.account.id, (drawing_on or copy).account.id}, store)


def changeable(context: Context, connection: sqlite3.Connection, draft: Draft) -> drafts.Record:
    record = draft.record(context, connection)
    if result := draft.final_result(connection):
        fate = "was sent" if result.outcome == "sent" else "may have been sent"
        raise MailError(f"The draft {quoted(draft.id)} {fate}, so it can't be changed. Save a new one.")
    return record
