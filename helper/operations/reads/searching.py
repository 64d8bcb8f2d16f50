"""Search, across accounts."""

from collections.abc import Iterator
from contextlib import contextmanager

from helper.api.limits import LIMITS
from helper.api.reads import Gap, Matches, SearchEmails
from helper.operations.context import Context
from helper.operations.finding import find_folder
from helper.operations.paging import Position, budget, offset_cursor, read_offset, room_for_rows
from helper.operations.queries import check_names, read_query, searches_for
from helper.operations.reads import deep
from helper.operations.reads.listing import cursor_after, rows_at
from helper.operations.view import View, gaps
from helper.search import tree
from helper.search.snippet import Highlighter
from helper.store.records import Folder, StoredMail
from helper.store.search import Search
from helper.sync.jobs import Job


def search_emails(context: Context, request: SearchEmails) -> Matches:
    query = read_query(request.query)
    job = deep_job(context, request, query) if request.deep else None
    if job and not deep.wait_for(context, job):
        return Matches(
            status="running", job_id=job.id, emails=[], total=0, total_capped=False, next_cursor=None
        )

    limit, most = request.limit or LIMITS.page_rows, LIMITS.search_total
    by_relevance = request.sort == "relevance"
    with _reach(context, request) as (views, within):
        widened, incomplete = deep.outcome(job, views, query, by_relevance=by_relevance)
        searches = searches_for(context, views, widened, within)
        incomplete += gaps(views)

        if by_relevance:
            first = read_offset(request.cursor)
            ranked, total = _by_relevance(searches, incomplete)
            positions = ranked[first:]
        else:
            positions, total = _by_date(searches, request.cursor, limit)

        highlighter = Highlighter(query)
        rows = rows_at(
            views,
            positions[:limit],
            room_for_rows(budget(request.max_chars, request.limit), incomplete),
            lambda view, mail: snippet_of(highlighter, view, mail),
            within=within,
        )
    if by_relevance:
        next_cursor = offset_cursor(first + len(rows), len(ranked))
    else:
        next_cursor = cursor_after(positions, len(rows))
    return Matches(
        status="done",
        job_id=job.id if job else "",
        emails=rows,
        total=min(total, most),
        total_capped=total > most,
        next_cursor=next_cursor,
        incomplete=incomplete,
    )


def every_match(
    context: Context, request: SearchEmails, limit: int, job: Job | None
) -> tuple[list[tuple[str, list[int]]], list[Gap]]:
    """With no pages: runs of keys, each with its account. A deep search is waited for until it ends."""
    query, by_relevance = read_query(request.query), request.sort == "relevance"
    while job and not deep.wait_for(context, job):
        pass
    with _reach(context, request) as (views, within):
        query, incomplete = deep.outcome(job, views, query, by_relevance=by_relevance)
        searches = searches_for(context, views, query, within)
        incomplete += gaps(views)
        if by_relevance:
            return [(account, [key]) for key, account in _by_relevance(searches, incomplete)[0]], incomplete
        return [(account, search.newest(limit=limit)) for account, search in searches.items()], incomplete


@contextmanager
def _reach(context: Context, request: SearchEmails) -> Iterator[tuple[list[View], Folder | None]]:
    with context.views(context.copies(request.account_id)) as views:
        if request.folder_id:
            view, folder = find_folder(views, request.folder_id)
            yield [view], folder
        else:
            yield views, None


def deep_job(context: Context, request: SearchEmails, query: tree.Node) -> Job | None:
    with _reach(context, request) as (views, within):
        check_names(query, views)
        return deep.join_job(context, views, request.query, query, within)


def snippet_of(highlighter: Highlighter, view: View, mail: StoredMail) -> str | None:
    """The match in the body, or else in an attachment."""
    if not highlighter.has_words:
        return None
    if snippet := highlighter.snippet(view.reader.parsed(mail).body):
        return snippet
    snippets = (highlighter.snippet(extract.text) for extract in view.reader.extracts(mail).values())
    return next(filter(None, snippets), None)


def _by_date(searches: dict[str, Search], cursor: str, limit: int) -> tuple[list[Position], int]:
    after = Position.read(cursor)
    positions: list[Position] = []
    total = 0
    for account_id, search in searches.items():
        keys = search.newest(limit=LIMITS.search_total + 1)
        total += len(keys)
        if cursor:
            keys = search.newest(limit=limit + 1, before=after.bound_in(account_id))
        positions += [Position(key, account_id) for key in keys[: limit + 1]]
    return sorted(positions, reverse=True), total


def _by_relevance(searches: dict[str, Search], incomplete: list[Gap]) -> tuple[list[Position], int]:
    most = LIMITS.search_total
    scored = []
    total = 0
    for account_id, search in searches.items():
        found = search.scored(limit=most + 1)
        total += len(found)
        if len(found) > most:
            incomplete.append(
                Gap(account_id, f"Only the newest {most} matches were ranked. Narrow the query.")
            )
        scored += [(-score, Position(key, account_id)) for key, score in found[:most]]
    return [position for _, position in sorted(scored, reverse=True)], total
