"""A query's terms as SQL conditions on one mail, `m`."""

from collections.abc import Collection, Sequence
from typing import Final, assert_never

from helper.api.flags import Flag, Role
from helper.api.limits import LIMITS
from helper.search import tree
from helper.search.tree import And, Node, Not, Or, leaves
from helper.store.binding import Parameters, each
from helper.store.folder_names import folders_called, junk_asked_for
from helper.store.matching import match_for
from helper.store.records import COUNTER_BITS, END_OF_TIME, Folder, Trait, Visibility

# So many mails are quicker to list than to test every other mail against.
FEW: Final = 5_000

BITS: Final = {
    "unread": f"flags & {Flag.UNREAD.value}",
    "starred": f"flags & {Flag.STARRED.value}",
    "attachment": f"traits & {Trait.ATTACHMENT}",
    "bulk": f"traits & {Trait.BULK}",
}

_DOMAIN_CHARS: Final = "max(instr(m.sender_backwards, '@') - 1, 0)"
GROUP_KEYS: Final = {
    "sender": f"substr(m.sender, 1, {LIMITS.group_key_chars})",
    "domain": f"substr(m.sender, -{_DOMAIN_CHARS}, min({_DOMAIN_CHARS}, {LIMITS.group_key_chars}))",
    "list": "m.list_id",
    "month": f"strftime('%Y-%m', m.key >> {COUNTER_BITS}, 'unixepoch', 'localtime')",
}


class Conditions:
    """`led` says that something else finds the mails, so that no list of keys here should be walked."""

    def __init__(
        self, folders: Sequence[Folder], me: Collection[str], parameters: Parameters, *, led: bool
    ) -> None:
        self._folders = folders
        self._me = me
        self._bind = parameters.bind
        # The + keeps SQLite from asking the index about each key of a list in turn.
        self.key = "+m.key" if led else "m.key"

    def of(self, node: Node) -> str:
        if words := match_for(node, self._me):
            return f"+m.key IN (SELECT rowid FROM words WHERE words MATCH {self._bind(words)})"
        match node:
            case Not(operand):
                return f"NOT ({self.of(operand)})"
            case And(operands):
                return f"({' AND '.join(map(self.of, operands)) or 1})"
            case Or(operands):
                return f"({' OR '.join(map(self.of, operands)) or 0})"
            case tree.Exactly(field, value):
                return f"{GROUP_KEYS[field]} = {self._bind(value)}"
            case tree.FoundByServer(ids):
                return f"+m.id IN (SELECT value FROM json_each({self._bind(each(ids))}))"
            case tree.InFolder(name):
                return "1" if name is None else self._in(folders_called(name, self._folders))
            case tree.Label(name):
                labelled = f"{self.key} IN (SELECT key FROM labels WHERE label = {self._bind(name)})"
                return f"({labelled} OR {self._in(folders_called(name, self._folders))})"
            case tree.Trait(name):
                return self._unanswered() if name == "unanswered" else f"m.{BITS[name]}"
            case tree.Since(seconds):
                return f"+m.key >= {first_key(seconds)}"
            case tree.Before(seconds):
                return f"+m.key < {first_key(seconds)}"
            case tree.Larger(size):
                return f"m.size > {size}"
            case tree.Smaller(size):
                return f"m.size < {size}"
            case tree.Text() | tree.Mailbox():
                raise AssertionError("the index matches these")
            case _:
                assert_never(node)

    def outside_junk_unless_asked(self, query: Node) -> str:
        if (tree.InFolder(None), True) in leaves(query):
            return f"m.visibility > {Visibility.GONE}"
        junk = junk_asked_for(query, self._folders)
        normal = f"m.visibility = {Visibility.NORMAL}"
        return f"({normal} OR {self._in(junk)})" if junk else normal

    def fit_tallies(self, query: Node) -> bool:
        """Whether the query's conditions read only what `tallies` has of a mail."""
        for node, _ in leaves(query):
            match node:
                case tree.Exactly() | tree.Trait("unread" | "bulk") | tree.InFolder(None):
                    pass
                case tree.InFolder(str(name)) if self._is_first_inbox(folders_called(name, self._folders)):
                    pass
                case _:
                    return False
        return True

    def _is_first_inbox(self, folders: Sequence[Folder]) -> bool:
        """Of a mail's folders, this one always stands for it, as `m.folder`."""
        first = self._folders[:1]
        return folders == first and any(folder.role == Role.INBOX and not folder.junk for folder in first)

    def _in(self, folders: Sequence[Folder]) -> str:
        if self._is_first_inbox(folders):
            return f"(m.folder = {_ids(folders)} AND m.visibility > {Visibility.GONE})"
        shown = f"FROM shown WHERE folder IN ({_ids(folders)})"
        if sum(folder.messages for folder in folders) <= FEW:
            return f"{self.key} IN (SELECT key {shown})"
        return f"EXISTS (SELECT 1 {shown} AND shown.key = m.key)"

    def _unanswered(self) -> str:
        sent = [folder for folder in self._folders if folder.role == Role.SENT]
        spam = [folder for folder in self._folders if folder.role == Role.SPAM]
        return f"""NOT EXISTS (SELECT 1 FROM mails AS later
            WHERE later.thread = m.thread AND later.key > m.key AND later.visibility > 0
            AND NOT later.flags & {Flag.DRAFT.value} AND later.folder NOT IN ({_ids(spam)})
            AND (later.folder IN ({_ids(sent)})
                OR later.sender IN (SELECT value FROM json_each({self._bind(each(self._me))}))))"""


def first_key(seconds: int) -> int:
    return min(max(seconds, 0) << COUNTER_BITS, END_OF_TIME)


def _ids(folders: Sequence[Folder]) -> str:
    return ", ".join(str(folder.id) for folder in folders)
