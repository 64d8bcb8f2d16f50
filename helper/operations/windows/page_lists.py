"""The Mail page's lists. The page holds a list's order, and asks for the rows that are in sight."""

import sys
from array import array
from collections.abc import Iterator, Sequence
from typing import Final, Literal

from helper.api.flags import Role
from helper.api.ids import Kind
from helper.api.mail_page import (
    GetStanding,
    IdsAt,
    ListedMail,
    ListedMails,
    ListOrder,
    MailIds,
    MailOrder,
    MailsAt,
    MailStanding,
    Scope,
)
from helper.api.reads import SearchEmails
from helper.operations.context import Context
from helper.operations.finding import find_folder, find_mail
from helper.operations.queries import read_query
from helper.operations.reads import searching
from helper.operations.reads.listing import inboxes
from helper.operations.view import View, gaps
from helper.search.snippet import Highlighter
from helper.store import lookups
from helper.store.records import StoredMail
from helper.store.work.drafts import saved_by_agents
from helper.sync.jobs import Job

# A slot is a mail's key, shifted by this, plus the number of its account.
_ACCOUNT_BITS: Final = 10


def list_order(context: Context, request: ListOrder) -> MailOrder:
    scope, limit = request.scope, request.limit or sys.maxsize
    accounts = tuple(copy.account.id for copy in context.copies())
    numbers = {account_id: number for number, account_id in enumerate(accounts)}
    job = None
    if scope.query:
        sort: Literal["newest", "relevance"] = "relevance" if scope.by_relevance else "newest"
        search = SearchEmails(scope.query, folder_id=scope.folder_id, sort=sort)
        job = _job_for(context, search, request.job_id) if scope.deep else None
        found, incomplete = searching.every_match(context, search, limit, job)
    else:
        with context.views(context.copies()) as views:
            found, incomplete = list(_unsearched(views, scope, limit)), gaps(views)
    slots = [
        key << _ACCOUNT_BITS | number
        for account_id, keys in found
        if (number := numbers.get(account_id)) is not None
        for key in keys
    ]
    if not scope.by_relevance:
        slots.sort(reverse=True)
    return MailOrder(array("q", slots[:limit]).tobytes(), accounts, incomplete, job.id if job else "")


def mails_at(context: Context, request: MailsAt) -> ListedMails:
    highlighter = Highlighter(read_query(request.query)) if request.query else None
    listed = {}
    with context.views(context.copies()) as views:
        for view, number, keys in _keys_by_account(views, request):
            mails = view.reader.mails(keys)
            for mail, row in zip(mails, _listed(context, view, mails), strict=True):
                row.snippet = (highlighter and searching.snippet_of(highlighter, view, mail)) or row.snippet
                listed[mail.key << _ACCOUNT_BITS | number] = row
    return ListedMails([listed.get(slot) for slot in array("q", request.slots)])


def ids_at(context: Context, request: IdsAt) -> MailIds:
    with context.views(context.copies()) as views:
        return MailIds(
            [
                Kind.EMAIL.spell(view.account.id, mail_id)
                for view, _, keys in _keys_by_account(views, request)
                for mail_id in lookups.ids_of(view.reader, keys)
            ]
        )


def get_standing(context: Context, request: GetStanding) -> MailStanding:
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        in_drafts = any(folder.role == Role.DRAFTS for folder in view.reader.homes(mail.key))
        return MailStanding(_listed(context, view, [mail])[0], in_drafts)


def _job_for(context: Context, search: SearchEmails, earlier_id: str) -> Job | None:
    jobs = context.mailroom.jobs
    if (job := jobs.shown) is None or job.id != earlier_id:
        job = jobs.shown = searching.deep_job(context, search, read_query(search.query))
    return job


def _unsearched(views: Sequence[View], scope: Scope, limit: int) -> Iterator[tuple[str, list[int]]]:
    if scope.thread_id:
        account_id, link = Kind.THREAD.read(scope.thread_id)
        yield from ((account_id, view.reader.thread(link)) for view in views if view.account.id == account_id)
        return
    for view, folder in [find_folder(views, scope.folder_id)] if scope.folder_id else inboxes(views):
        yield view.account.id, lookups.keys_in(view.reader, folder.id, limit)


def _keys_by_account(
    views: Sequence[View], request: MailsAt | IdsAt
) -> Iterator[tuple[View, int, list[int]]]:
    slots = [divmod(slot, 1 << _ACCOUNT_BITS) for slot in array("q", request.slots)]
    for view in views:
        if view.account.id in request.accounts:
            wanted = request.accounts.index(view.account.id)
            yield view, wanted, [key for key, number in slots if number == wanted]


def _listed(context: Context, view: View, mails: Sequence[StoredMail]) -> list[ListedMail]:
    sizes = lookups.thread_sizes(view.reader, {mail.thread for mail in mails})
    drafts = {folder.id for folder in view.folders_with(Role.DRAFTS)}
    by_agents: set[int] = set()
    if unsent := [mail.id for mail in mails if mail.folder in drafts]:
        with context.copy(view.account.id).work.reading() as work:
            by_agents = saved_by_agents(work, unsent)
    return [
        ListedMail(
            **view.row(mail),
            labels=view.reader.labels_of(mail.key),
            thread_size=sizes.get(mail.thread, 1),
            by_agent=mail.id in by_agents,
        )
        for mail in mails
    ]
