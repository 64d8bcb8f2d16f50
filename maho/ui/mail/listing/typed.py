"""From a query that is still being typed to the one that is searched for."""

import re
from typing import Final

# A plain word at the end, outside quotes, may not be finished yet.
_LAST_WORD: Final = re.compile(r'[^"]*+(?>(?:"[^"]*+"[^"]*+)*)(?<=\w\w)')
_WORD_OPERATORS: Final = re.compile(r"(?:(?:from|to|cc|subject|body|filename):)?(?!(?:OR|AND|NOT|me)$)\w+")


def as_searched(typed: str) -> str:
    unfinished = _LAST_WORD.fullmatch(typed) and _WORD_OPERATORS.fullmatch(typed.split()[-1])
    return typed.strip() + "*" * bool(unfinished)
