"""The terms whose mails an index lists. A search can walk that list, or look a key up in it."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from helper.api.limits import LIMITS
from helper.search import tree
from helper.search.tree import Node
from helper.store.binding import Parameters
from helper.store.conditions import BITS, FEW
from helper.store.folder_names import folders_called
from helper.store.reader import Reader
from helper.store.records import Folder

# As the index `mails_large` has it.
_LARGE_BYTES: Final = 50_000


class Subset(NamedTuple):
    """Exactly one term's mails, in the order of their keys."""

    # A guess, where no count is kept. The smallest goes first.
    mails: int
    # What follows FROM, up to the end of a WHERE clause.
    source: str


class Subsets:
    def __init__(self, reader: Reader, folders: Sequence[Folder], parameters: Parameters) -> None:
        self._reader = reader
        self._folders = folders
        self._parameters = parameters

    def of(self, term: Node) -> Subset | None:
        match term:
            case tree.Trait("unread"):
                unread = sum(folder.unread for folder in self._folders)
                return Subset(unread, f"mails INDEXED BY mails_unread WHERE {BITS['unread']}")
            case tree.Trait("starred"):
                return self._one_in(100, "mails_starred", BITS["starred"])
            case tree.Trait("attachment"):
                return self._one_in(10, "mails_with_attachment", BITS["attachment"])
            case tree.Not(tree.Trait("bulk")):
                return self._one_in(4, "mails_not_bulk", f"NOT {BITS['bulk']}")
            case tree.Larger(size) if size >= _LARGE_BYTES:
                return self._one_in(20, "mails_large", f"size > {_LARGE_BYTES} AND size > {size}")
            case tree.Exactly("list", name) if name:
                named = f"list_id != '' AND list_id = {self._parameters.bind(name)}"
                return self._one_in(50, "mails_by_list", named)
            case tree.InFolder(str(name)):
                return self._only_folder_called(name)
            case tree.Label(name) if not self._reader.has_label(name):
                return self._only_folder_called(name)
        return None

    def span(self, subset: Subset) -> tuple[int, int]:
        """Its keys are at least the first number, and below the second."""
        ends = f"SELECT (SELECT min(key) FROM {subset.source}), (SELECT max(key) + 1 FROM {subset.source})"
        since, before = self._reader.connection.execute(ends, self._parameters).fetchone()
        return since or 0, before or 0

    def few_from(self, term: Node) -> str | None:
        """Selects the keys of a sender's or a domain's mail, in no order, if there is little of it."""
        match term:
            case tree.Exactly("sender" | "domain" as field, value) if 0 < len(value) < LIMITS.group_key_chars:
                end = self._parameters.bind(value[::-1])
                senders = (
                    f"= {end}"
                    if field == "sender"
                    else f">= {end} || '@' AND sender_backwards < {end} || 'A'"
                )
                keys = f"SELECT key FROM mails INDEXED BY mails_by_sender WHERE sender_backwards {senders}"
                return None if self._reader.keys(f"{keys} LIMIT 1 OFFSET {FEW}", self._parameters) else keys
        return None

    def _one_in(self, share: int, index: str, condition: str) -> Subset:
        mails = sum(folder.messages for folder in self._folders)
        return Subset(mails // share, f"mails INDEXED BY {index} WHERE {condition}")

    def _only_folder_called(self, name: str) -> Subset | None:
        folders = folders_called(name, self._folders)
        return in_folder(folders[0]) if len(folders) == 1 else None


def in_folder(folder: Folder) -> Subset:
    return Subset(folder.messages, f"shown INDEXED BY shown_by_folder WHERE folder = {folder.id}")
