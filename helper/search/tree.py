"""A parsed query."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

TextField = Literal["from", "to", "cc", "subject", "body", "filename"]
ExactField = Literal["sender", "domain", "list"]
TraitName = Literal["unread", "starred", "unanswered", "bulk", "attachment"]


@dataclass(frozen=True)
class Text:
    """Folded words that must stand next to each other, in `field` or anywhere."""

    field: TextField | None
    words: str
    prefix: bool = False
    # For a server, which folds in its own way.
    typed: str = dataclasses.field(default="", compare=False)


@dataclass(frozen=True)
class Mailbox:
    """A whole address in lower case, matched exactly. `None` is any of the user's addresses."""

    field: Literal["from", "to", "cc"]
    address: str | None


@dataclass(frozen=True)
class Exactly:
    """The sender's whole address, its domain or the List-Id, in lower case. Empty where there is none."""

    field: ExactField
    value: str


@dataclass(frozen=True)
class FoundByServer:
    """The ids of the mails that a deep search found. No query spells this."""

    ids: frozenset[int]


@dataclass(frozen=True)
class InFolder:
    """A role, or a folder's name or path, as typed. `None` is anywhere, Spam and Trash included."""

    name: str | None


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Trait:
    name: TraitName


@dataclass(frozen=True)
class Since:
    """Dated at or after this Unix time."""

    seconds: int


@dataclass(frozen=True)
class Before:
    seconds: int


@dataclass(frozen=True)
class Larger:
    size: int


@dataclass(frozen=True)
class Smaller:
    size: int


@dataclass(frozen=True)
class Not:
    operand: "Node"


@dataclass(frozen=True)
class And:
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    operands: tuple["Node", ...]


Node = (
    Text
    | Mailbox
    | Exactly
    | FoundByServer
    | InFolder
    | Label
    | Trait
    | Since
    | Before
    | Larger
    | Smaller
    | Not
    | And
    | Or
)


def leaves(node: Node, wanted: bool = True) -> Iterator[tuple[Node, bool]]:
    """Each term, and whether it is wanted or negated."""
    if isinstance(node, Not):
        yield from leaves(node.operand, not wanted)
    elif isinstance(node, And | Or):
        for operand in node.operands:
            yield from leaves(operand, wanted)
    else:
        yield node, wanted


def conjuncts(node: Node) -> Iterator[Node]:
    if isinstance(node, And):
        for operand in node.operands:
            yield from conjuncts(operand)
    else:
        yield node
