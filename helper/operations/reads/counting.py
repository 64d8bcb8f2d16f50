"""Exact counts, whole or in groups."""

from collections import Counter

from helper.api.limits import LIMITS
from helper.api.reads import CountEmails, Counts, Group
from helper.operations.context import Context
from helper.operations.paging import budget, offset_cursor, read_offset, room_for_rows, rows_that_fit
from helper.operations.queries import read_query, searches_for
from helper.operations.view import gaps
from helper.search.groups import narrowed


def count_emails(context: Context, request: CountEmails) -> Counts:
    query, first, grouping = read_query(request.query), read_offset(request.cursor), request.group_by or None
    counts, unread = Counter[str](), Counter[str]()
    with context.views(context.copies(request.account_id)) as views:
        incomplete = gaps(views)
        for search in searches_for(context, views, query).values():
            for key, count, unread_count in search.counted(grouping):
                counts[key] += count
                unread[key] += unread_count
    result = Counts(total=counts.total(), unread=unread.total(), groups=[], incomplete=incomplete)
    if grouping:
        if grouping == "list":
            del counts[""]
        ranked = sorted(counts, key=lambda key: (-counts[key], key))
        groups = [
            Group(key, counts[key], unread[key], narrowed(request.query, grouping, key))
            for key in ranked[first : first + (request.limit or LIMITS.page_rows)]
        ]
        room = room_for_rows(budget(request.max_chars, request.limit), incomplete)
        result.groups = groups[: rows_that_fit(groups, room)]
        result.total_groups = len(ranked)
        result.next_cursor = offset_cursor(first + len(result.groups), len(ranked))
    return result
