"""Committing flags and moves, and undoing them."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Final

from helper.api.errors import MailError
from helper.api.ids import Kind
from helper.api.limits import LIMITS
from helper.api.writes import Changed, Commit, OutcomeOf, Problem, Undo
from helper.operations.context import Context
from helper.operations.journalled import apply
from helper.operations.organising.inverses import taking_back, with_inverse
from helper.operations.paging import room_for_rows, rows_that_fit
from helper.store.work import journal
from helper.store.work.journal import Row
from helper.store.work.tasks import Change

MOVED_MEANWHILE: Final = "The mail has been moved or deleted meanwhile."


@dataclass(frozen=True)
class Step:
    account_id: str
    change: Change


def carry_out(
    steps: Sequence[Step], problems: Sequence[Problem], context: Context, commit: Commit
) -> Changed:
    unticked = set(commit.unticked)
    changes: dict[str, dict[int, Change]] = defaultdict(dict)
    for number, step in enumerate(steps):
        if number not in unticked:
            earlier = changes[step.account_id].get(step.change.mail)
            changes[step.account_id][step.change.mail] = earlier.then(step.change) if earlier else step.change
    skipped = len({(step.account_id, step.change.mail) for step in steps}) - sum(map(len, changes.values()))
    return _run(
        context, commit.plan, {a: list(mails.values()) for a, mails in changes.items()}, problems, skipped
    )


def undo(context: Context, request: Undo) -> Changed:
    batch = f"undo:{request.plan}"
    inverses: dict[str, list[Change]] = {}
    for copy in context.copies_with_journal():
        if journal.batch_rows(copy.work, batch):
            raise MailError("That has been undone already.")
        if rows := journal.batch_rows(copy.work, request.plan):
            inverses[copy.account.id] = list(filter(None, map(taking_back, rows)))
    if not inverses:
        raise MailError("There is nothing to undo: it never ran, it is too old, or its account is gone.")
    return _run(context, batch, inverses, [], 0)


def outcome(context: Context, request: OutcomeOf) -> Changed:
    rows = {
        copy.account.id: journal.batch_rows(copy.work, request.plan) for copy in context.copies_with_journal()
    }
    problems = [problem for account_id in rows for problem in _failures(account_id, rows[account_id])]
    return tally([row for some in rows.values() for row in some], problems, skipped=0)


def _failures(account_id: str, rows: Sequence[Row]) -> list[Problem]:
    return [
        Problem(Kind.EMAIL.spell(account_id, row.task.mail), row.reason or "")
        for row in rows
        if row.outcome == "failed" and isinstance(row.task, Change)
    ]


def tally(rows: Sequence[Row], problems: Sequence[Problem], *, skipped: int) -> Changed:
    fitting = rows_that_fit(problems, room_for_rows(LIMITS.result_chars, ()))
    return Changed(
        done=sum(row.outcome == "done" for row in rows),
        queued=sum(row.outcome is None for row in rows),
        failed=len(problems),
        skipped=skipped,
        problems=list(problems[:fitting]),
        problems_truncated=fitting < len(problems),
    )


def _run(
    context: Context,
    batch: str,
    changes: Mapping[str, list[Change]],
    earlier: Sequence[Problem],
    skipped: int,
) -> Changed:
    problems = list(earlier)

    def in_account(account_id: str) -> list[Row]:
        def note(mail: int, reason: str) -> None:
            problems.append(Problem(Kind.EMAIL.spell(account_id, mail), reason))

        copy, tasks = context.copy(account_id), []
        with copy.reading() as reader:
            for change in changes[account_id]:
                if task := with_inverse(reader, change):
                    tasks.append(task)
                else:
                    note(change.mail, MOVED_MEANWHILE)
        try:
            with copy.work.transaction() as connection:
                journal.append(connection, batch, tasks)
        except sqlite3.Error as error:
            # Other accounts' changes may be under way, so this is no plain failure.
            for task in tasks:
                note(task.mail, f"The change can't be written down: {str(error).rstrip('.')}.")
            return []
        rows = apply(context, copy, batch)
        problems.extend(_failures(account_id, rows))
        return rows

    # One slow server must not keep the others waiting.
    with ThreadPoolExecutor() as threads:
        rows = [row for rows in threads.map(in_account, changes) for row in rows]
    return tally(rows, problems, skipped=skipped)
