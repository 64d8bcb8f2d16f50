"""A query's tree as SQL. Words drive the search through the index, whose order is the mails' own."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Final, assert_never

from helper.api.flags import Flag, Role
from helper.api.limits import LIMITS
from helper.api.reads import Grouping
from helper.search import tree
from helper.search.tree import And, Node, Not, Or, leaves
from helper.search.words import address_token, fold
from helper.store.database import each
from helper.store.reader import Reader
from helper.store.records import COUNTER_BITS, Folder, Trait, Visibility

END_OF_TIME: Final = (1 << 63) - 1

_COLUMNS: Final = {"from": "sender", "to": "recipients"}
# A folder up to this size is quicker to walk than to test every mail against.
_SMALL_FOLDER: Final = 5_000

_BITS: Final = {
    "unread": f"m.flags & {Flag.UNREAD.value}",
    "starred": f"m.flags & {Flag.STARRED.value}",
    "attachment": f"m.traits & {Trait.ATTACHMENT}",
    "bulk": f"m.traits & {Trait.BULK}",
}

_DOMAIN_CHARS: Final = "max(instr(m.sender_backwards, '@') - 1, 0)"
_GROUP_KEYS: Final = {
    "sender": f"substr(m.sender, 1, {LIMITS.group_key_chars})",
    "domain": f"substr(m.sender, -{_DOMAIN_CHARS}, min({_DOMAIN_CHARS}, {LIMITS.group_key_chars}))",
    "list": "m.list_id",
    "month": f"strftime('%Y-%m', m.key >> {COUNTER_BITS}, 'unixepoch', 'localtime')",
}


def folders_called(name: str, folders: Sequence[Folder]) -> list[Folder]:
    """By role, else by path, else by name."""
    wanted = fold(name).split()
    for fits in (
        lambda folder: folder.role == name.lower(),
        lambda folder: fold(folder.path).split() == wanted,
        lambda folder: fold(folder.name).split() == wanted,
    ):
        if found := list(filter(fits, folders)):
            return found
    return []


def junk_asked_for(query: Node, folders: Sequence[Folder]) -> list[Folder]:
    """Those of Spam, Trash and their subfolders that the query reaches into."""
    asked = folders if (tree.InFolder(None), True) in leaves(query) else folders_asked_for(query, folders)
    return [folder for folder in asked if folder.junk]


def folders_asked_for(query: Node, folders: Sequence[Folder]) -> list[Folder]:
    return [
        folder
        for node, wanted in leaves(query)
        if wanted and isinstance(node, tree.InFolder | tree.Label) and node.name
        for folder in folders_called(node.name, folders)
    ]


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
        self._folders = folders
        self._me = me
        self._parameters: dict[str, object] = {}
        terms = list(conjuncts(query))
        indexed = [term for term in terms if self._match(term.operand if isinstance(term, Not) else term)]
        self._words = self._match(And(tuple(indexed)))
        filters = [term for term in terms if not (self._words and term in indexed)]
        self._since = max((_first_key(t.seconds) for t in terms if isinstance(t, tree.Since)), default=0)
        self._before = min(
            (_first_key(t.seconds) for t in terms if isinstance(t, tree.Before)), default=END_OF_TIME
        )
        reach = self._in([within]) if within else self._outside_junk_unless_asked(query)
        self._where = " AND ".join([reach, *map(self._condition, filters)])

    def newest(self, *, limit: int, before: int = END_OF_TIME) -> list[int]:
        return [key for (key,) in self._run("m.key", limit, before)]

    def scored(self, *, limit: int) -> list[tuple[int, float]]:
        """The newest matches, each with a score that is lower for the more relevant."""
        return self._run(f"m.key, {'words.rank' if self._words else 0}", limit, END_OF_TIME)

    def among(self, keys: Collection[int]) -> list[int]:
        """Those of these mails that match."""
        if not keys:
            return []
        only = f"AND {self._key} IN (SELECT value FROM json_each({self._bind(each(keys))}))"
        return [key for (key,) in self._select("m.key", only, before=max(keys) + 1, since=min(keys))]

    def counted(self, grouping: Grouping | None) -> list[tuple[str, int, int]]:
        """Each group's key, its matches, and how many of them are unread."""
        counts = f"count(*), coalesce(sum({_BITS['unread']} > 0), 0)"
        if grouping:
            return self._select(f"{_GROUP_KEYS[grouping]}, {counts}", "GROUP BY 1")
        return self._select(f"'', {counts}", "")

    def _run(self, columns: str, limit: int, before: int) -> list[Any]:
        return self._select(columns, f"ORDER BY {self._order} DESC LIMIT {self._bind(limit)}", before=before)

    def _select(self, columns: str, ending: str, *, before: int = END_OF_TIME, since: int = 0) -> list[Any]:
        source = "mails AS m WHERE"
        if self._words:
            source = "words CROSS JOIN mails AS m ON m.key = words.rowid WHERE words MATCH :words AND"
        return self._reader.connection.execute(
            f"SELECT {columns} FROM {source} {self._order} >= :since AND {self._order} < :before"
            f" AND {self._where} {ending}",
            self._parameters
            | {"words": self._words, "since": max(since, self._since), "before": min(before, self._before)},
        ).fetchall()

    @property
    def _order(self) -> str:
        return "words.rowid" if self._words else "m.key"

    def _match(self, node: Node) -> str | None:
        """The node in the index's own syntax, where it can be put so."""
        match node:
            case tree.Text(field, words, prefix):
                return _phrase(field, words) + "*" * prefix
            case tree.Mailbox(field, address):
                addresses = [address] if address else self._me or ["nobody"]
                return f"({' OR '.join(_phrase(field, address_token(one)) for one in addresses)})"
            case Or(operands):
                parts = [self._match(operand) for operand in operands]
                return f"({' OR '.join(filter(None, parts))})" if parts and all(parts) else None
            case And(operands):
                wanted = [self._match(operand) for operand in operands if not isinstance(operand, Not)]
                unwanted = [self._match(operand.operand) for operand in operands if isinstance(operand, Not)]
                if wanted and all(wanted) and all(unwanted):
                    every = f"({' AND '.join(filter(None, wanted))})"
                    return f"({' NOT '.join([every, *filter(None, unwanted)])})"
        return None

    def _condition(self, node: Node) -> str:
        if words := self._match(node):
            return f"+m.key IN (SELECT rowid FROM words WHERE words MATCH {self._bind(words)})"
        match node:
            case Not(operand):
                return f"NOT ({self._condition(operand)})"
            case And(operands):
                return f"({' AND '.join(map(self._condition, operands)) or 1})"
            case Or(operands):
                return f"({' OR '.join(map(self._condition, operands)) or 0})"
            case tree.Exactly(field, value):
                return f"{_GROUP_KEYS[field]} = {self._bind(value)}"
            case tree.FoundByServer(ids):
                return f"+m.id IN (SELECT value FROM json_each({self._bind(each(ids))}))"
            case tree.InFolder(name):
                return "1" if name is None else self._in(folders_called(name, self._folders))
            case tree.Label(name):
                labelled = f"{self._key} IN (SELECT key FROM labels WHERE label = {self._bind(name)})"
                return f"({labelled} OR {self._in(folders_called(name, self._folders))})"
            case tree.Trait(name):
                return self._unanswered() if name == "unanswered" else _BITS[name]
            case tree.Since(seconds):
                return f"+m.key >= {_first_key(seconds)}"
            case tree.Before(seconds):
                return f"+m.key < {_first_key(seconds)}"
            case tree.Larger(size):
                return f"m.size > {size}"
            case tree.Smaller(size):
                return f"m.size < {size}"
            case tree.Text() | tree.Mailbox():
                raise AssertionError("the index matches these")
            case _:
                assert_never(node)

    @property
    def _key(self) -> str:
        """The + keeps SQLite from asking the index about each key of a list in turn."""
        return "+m.key" if self._words else "m.key"

    def _in(self, folders: Sequence[Folder]) -> str:
        shown = f"FROM shown WHERE folder IN ({_ids(folders)})"
        if sum(folder.messages for folder in folders) <= _SMALL_FOLDER:
            return f"{self._key} IN (SELECT key {shown})"
        return f"EXISTS (SELECT 1 {shown} AND shown.key = m.key)"

    def _outside_junk_unless_asked(self, query: Node) -> str:
        if (tree.InFolder(None), True) in leaves(query):
            return f"m.visibility > {Visibility.GONE}"
        junk = junk_asked_for(query, self._folders)
        normal = f"m.visibility = {Visibility.NORMAL}"
        return f"({normal} OR {self._in(junk)})" if junk else normal

    def _unanswered(self) -> str:
        sent = [folder for folder in self._folders if folder.role == Role.SENT]
        spam = [folder for folder in self._folders if folder.role == Role.SPAM]
        return f"""NOT EXISTS (SELECT 1 FROM mails AS later
            WHERE later.thread = m.thread AND later.key > m.key AND later.visibility > 0
            AND NOT later.flags & {Flag.DRAFT.value} AND later.folder NOT IN ({_ids(spam)})
            AND (later.folder IN ({_ids(sent)})
                OR later.sender IN (SELECT value FROM json_each({self._bind(each(self._me))}))))"""

    def _bind(self, value: object) -> str:
        name = f"p{len(self._parameters)}"
        self._parameters[name] = value
        return f":{name}"


def conjuncts(node: Node) -> Iterator[Node]:
    if isinstance(node, And):
        for operand in node.operands:
            yield from conjuncts(operand)
    else:
        yield node


def _phrase(field: str | None, words: str) -> str:
    """In quotes, nothing is syntax."""
    phrase = '"' + words.replace('"', " ").replace("\0", " ") + '"'
    return f"{_COLUMNS.get(field, field)} : {phrase}" if field else phrase


def _first_key(seconds: int) -> int:
    return min(max(seconds, 0) << COUNTER_BITS, END_OF_TIME)


def _ids(folders: Sequence[Folder]) -> str:
    return ", ".join(str(folder.id) for folder in folders)
