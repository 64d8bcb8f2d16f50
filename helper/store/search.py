"""Running a query. One index leads, in the mails' own order, so that a search ends when its page is full."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any, Final

from helper.api.reads import Grouping
from helper.search import tree
from helper.search.tree import And, Node, Not, Or, conjuncts
from helper.store.binding import Parameters, each
from helper.store.conditions import BITS, GROUP_KEYS, Conditions, first_key
from helper.store.matching import match_for
from helper.store.reader import Reader
from helper.store.records import COUNTER_BITS, END_OF_TIME, Folder
from helper.store.subsets import Subset, Subsets, in_folder

# Each is a table of the join, and SQLite allows only 64.
_MOST_SUBSETS: Final = 4


class Search:
    """One query, in one account."""

    def __init__(
        self,
        reader: Reader,
        folders: Sequence[Folder],
        query: Node,
        *,
        me: Collection[str],
        within: Folder | None,
    ) -> None:
        self._reader = reader
        self._query = query
        self._within = within
        self._parameters = Parameters()

        terms = list(conjuncts(query))
        worded = [term for term in terms if match_for(_unnegated(term), me)]
        self._words = match_for(And(tuple(worded)), me)
        # The index can't match negations alone.
        self._unwanted = None if self._words else match_for(Or(tuple(map(_unnegated, worded))), me)

        subsets = Subsets(reader, folders, self._parameters)
        offered = {term: subset for term in terms if (subset := subsets.of(term))}
        listed = dict(sorted(offered.items(), key=itemgetter(1))[:_MOST_SUBSETS])
        by_size = sorted([*listed.values(), *([in_folder(within)] if within else [])])
        self._since, self._before = _span(terms, list(map(subsets.span, by_size)))
        self._order, self._source = self._led_by_the_best(by_size)

        self._conditions = Conditions(folders, me, self._parameters, led=bool(self._words or by_size))
        self._reach = "1" if within else self._conditions.outside_junk_unless_asked(query)
        self._few = list(filter(None, map(subsets.few_from, terms)))
        self._where = " AND ".join(
            [
                self._reach,
                *(f"{self._conditions.key} IN ({keys})" for keys in self._few),
                *(self._conditions.of(term) for term in terms if term not in worded and term not in listed),
            ]
        )

    def newest(self, *, limit: int, before: int = END_OF_TIME) -> list[int]:
        return self._keys(f"LIMIT {limit}", before=before)

    def scored(self, *, limit: int) -> list[tuple[int, float]]:
        """The newest matches, each with a score that is lower for the more relevant."""
        if not self._words:
            return [(key, 0) for key in self.newest(limit=limit)]
        return self._rows(f"{self._select(f'{self._order}, words.rank')} ORDER BY 1 DESC LIMIT {limit}")

    def among(self, keys: Collection[int]) -> list[int]:
        """Those of these mails that match."""
        if not keys:
            return []
        wanted = self._parameters.bind(each(keys))
        only = f"AND {self._conditions.key} IN (SELECT value FROM json_each({wanted}))"
        return self._keys("", only=only, since=min(keys), before=max(keys) + 1)

    def counted(self, grouping: Grouping | None) -> list[tuple[str, int, int]]:
        """A group's key, its matches, and how many of them are unread. A group may come in several parts."""
        group, ending = (GROUP_KEYS[grouping], "GROUP BY 1") if grouping else ("''", "")
        is_plain = not self._within and self._conditions.fit_tallies(self._query)
        if is_plain and grouping != "month":
            where = f"{self._reach} AND {self._conditions.of(self._query)}"
            return self._rows(f"SELECT {group}, {_sums('m.mails')} FROM tallies AS m WHERE {where} {ending}")
        if is_plain and not self._few:
            return list(self._month_by_month())
        if grouping in ("sender", "domain"):
            ending = "GROUP BY m.sender"  # So that the key is worked out for each sender, not each mail.
        without = f"AND +m.key NOT IN ({self._select_unwanted()})" if self._unwanted else ""
        return self._rows(f"{self._select(f'{group}, {_sums()}')} {without} {ending}")

    def _month_by_month(self) -> Iterator[tuple[str, int, int]]:
        """Spares dating and sorting every mail. Only for a query that costs nothing to start again."""
        before = END_OF_TIME
        while newest := self.newest(limit=1, before=before):
            # Naive, so that the system gives the offset in force then.
            day = datetime.fromtimestamp(newest[0] >> COUNTER_BITS)  # noqa: DTZ006
            start = datetime(day.year, day.month, 1)  # noqa: DTZ001
            since = min(first_key(int(start.timestamp())), *newest)  # Whatever the clocks did, it gets on.
            ((mails, unread),) = self._rows(self._select(_sums()), since, before)
            yield f"{day:%Y-%m}", mails, unread
            before = since

    def _led_by_the_best(self, by_size: Sequence[Subset]) -> tuple[str, str]:
        """The column that has the order, and what follows FROM. Words lead, or else the smallest subset."""
        tables = {
            f"s{n}.key": f"(SELECT key FROM {subset.source}) AS s{n}" for n, subset in enumerate(by_size)
        }
        # A mail's row is read last, as it costs the most.
        tables = ({"words.rowid": "words"} if self._words else {}) | tables | {"m.key": "mails AS m"}
        (order, leader), *rest = tables.items()
        # Without the +, SQLite may scan the leader's whole span in a table, where one key would do.
        joins = "".join(f" CROSS JOIN {table} ON {key} = +{order}" for key, table in rest)
        matched = f"words MATCH {self._parameters.bind(self._words)}" if self._words else "1"
        return order, f"{leader}{joins} WHERE {matched}"

    def _keys(self, limit: str, *, only: str = "", since: int = 0, before: int = END_OF_TIME) -> list[int]:
        # SQLite merges the two sides as they come, so a common word's mails are never all listed.
        without = f"EXCEPT {self._select_unwanted()}" if self._unwanted else ""
        select = f"{self._select(f'{self._order} AS key')} {only} {without} ORDER BY 1 DESC {limit}"
        return self._reader.keys(select, self._bound(since, before))

    def _rows(self, select: str, since: int = 0, before: int = END_OF_TIME) -> list[Any]:
        return self._reader.connection.execute(select, self._bound(since, before)).fetchall()

    def _select(self, columns: str) -> str:
        in_span = f"{self._order} >= :since AND {self._order} < :before"
        return f"SELECT {columns} FROM {self._source} AND {in_span} AND {self._where}"

    def _select_unwanted(self) -> str:
        words = self._parameters.bind(self._unwanted)
        return f"SELECT rowid FROM words WHERE words MATCH {words} AND rowid >= :since AND rowid < :before"

    def _bound(self, since: int, before: int) -> dict[str, object]:
        return self._parameters | {"since": max(since, self._since), "before": min(before, self._before)}


def _sums(mails: str = "1") -> str:
    """All, and the unread, where each row stands for `mails`."""
    return f"coalesce(sum({mails}), 0), coalesce(sum({mails} * (m.{BITS['unread']})), 0)"


def _unnegated(term: Node) -> Node:
    return term.operand if isinstance(term, Not) else term


def _span(terms: Sequence[Node], spans: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """Every match's key is at least the first number, and below the second."""
    starts = [first_key(term.seconds) for term in terms if isinstance(term, tree.Since)]
    ends = [first_key(term.seconds) for term in terms if isinstance(term, tree.Before)]
    return max([0, *starts, *(since for since, _ in spans)]), min(
        [END_OF_TIME, *ends, *(end for _, end in spans)]
    )
