"""A query's words, in the full-text index's own syntax."""

from collections.abc import Collection
from typing import Final

from helper.search import tree
from helper.search.tree import And, Node, Not, Or
from helper.search.words import address_token

_COLUMNS: Final = {"from": "sender", "to": "recipients"}


def match_for(node: Node, me: Collection[str]) -> str | None:
    """None where the node can't be put so: it holds more than words, or only negations."""
    match node:
        case tree.Text(field, words, prefix):
            return _phrase(field, words) + "*" * prefix
        case tree.Mailbox(field, address):
            addresses = [address] if address else me or ["nobody"]
            return f"({' OR '.join(_phrase(field, address_token(one)) for one in addresses)})"
        case Or(operands):
            parts = [match_for(operand, me) for operand in operands]
            return f"({' OR '.join(filter(None, parts))})" if parts and all(parts) else None
        case And(operands):
            wanted = [match_for(operand, me) for operand in operands if not isinstance(operand, Not)]
            unwanted = [match_for(operand.operand, me) for operand in operands if isinstance(operand, Not)]
            if wanted and all(wanted) and all(unwanted):
                every = f"({' AND '.join(filter(None, wanted))})"
                return f"({' NOT '.join([every, *filter(None, unwanted)])})"
    return None


def _phrase(field: str | None, words: str) -> str:
    """In quotes, nothing is syntax."""
    phrase = '"' + words.replace('"', " ").replace("\0", " ") + '"'
    return f"{_COLUMNS.get(field, field)} : {phrase}" if field else phrase
