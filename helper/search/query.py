"""Query text to a tree. docs/search.md describes the language.

sequence = choice {["AND"] choice}
choice   = unary {"OR" unary}
unary    = ["-"] [operator ":"] (word | '"' phrase '"' | "(" sequence ")" | "{" sequence "}")
"""

import re
from dataclasses import dataclass
from datetime import datetime

from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS
from helper.search.operators import ADDRESS, OPERATORS, nothing_to_find, refuse_mistaken_operator, term
from helper.search.tree import And, Node, Not, Or, Text
from helper.search.words import fold, tokens

_PLAIN_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂", '"'))
_CLOSERS = {"(": ")", "{": "}"}

_ANY_OPERATOR = "(?ai:" + "|".join(OPERATORS) + ")"
_SPACE = re.compile(r"\s*")
_OPERATOR = re.compile(f"({_ANY_OPERATOR}):")
_OPERATOR_LOOKALIKE = re.compile(r"([A-Za-z][A-Za-z0-9_-]*):[^\s/:)}]")
# In lower case these are ordinary words, unless an operator follows: `from:ann or from:bob`.
_OR = re.compile(rf'OR(?![^\s(){{}}"])|or(?=\s+[-(]*{_ANY_OPERATOR}:)')
_AND = re.compile(rf'AND(?![^\s(){{}}"])|and(?=\s+[-(]*{_ANY_OPERATOR}:)')
# Not a dash, `--option` or `->`.
_MINUS = re.compile(r"-(?=[^\s>)}-])")
_OPENER = re.compile(r"[({]")
_PHRASE = re.compile(r'"([^"]*)"(\**)')
# Brackets that open and close inside a word belong to it, as in a URL. So does the mouth of a smiley.
_WORD = re.compile(
    r"[:;]-?[()](?!\S)"
    r"|(?>(?:[^\s(){}]++|\((?:[^\s()]|\([^\s()]*+\))*+\)|\{(?:[^\s{}]|\{[^\s{}]*+\})*+\})+)"
)
# An unquoted `Ann Lee <ann@example.com>`, as results show a sender.
_NAME_AND_ADDRESS = re.compile(
    rf'(?:"[^"@]*" *|(?:(?!(?:OR|AND) |me |-)[^\s:(){{}}<>"@]+ ){{1,5}})<{ADDRESS}>'
)
# Gmail's mark for an exact word, which every word here is.
_PLUS = re.compile(r'\+(?=[^\W\d]|")')


def parse_query(text: str, now: datetime) -> Node:
    """Raises MailError for a bad query. Ages count back from `now`; dates are in the system's time zone."""
    if len(text) > LIMITS.query_chars:
        raise MailError(f"The query is over {LIMITS.query_chars:,} characters long. Shorten it.")
    text = text.encode(errors="replace").decode().translate(_PLAIN_QUOTES).strip()
    if text in ("OR", "AND"):
        return term(None, text, now)
    return _Parser(text, now).query() if text else And(())


@dataclass(frozen=True)
class _Stray:
    """Punctuation that stands alone."""

    typed: str


class _Parser:
    """Each method's `operator` is the one that an enclosing group lends its words, as in `from:(a OR b)`."""

    def __init__(self, text: str, now: datetime) -> None:
        self._text = text
        self._now = now
        self._position = 0
        self._depth = 0
        self._terms = 0

    def query(self) -> Node:
        items = self._sequence(None)
        if closer := self._text[self._position : self._position + 1]:
            raise MailError(
                f"The {quoted(closer)} in {quoted(self._text[: self._position + 1][-40:])} closes nothing. "
                "Remove it, or put the text in double quotes."
            )
        return _joined(And, items, None)

    def _sequence(self, operator: str | None) -> list[Node | _Stray]:
        items: list[Node | _Stray] = []
        while not self._at_end_of_sequence():
            if items and self._take(_AND):
                self._expect_term_after("AND")
            items.append(self._choice(operator))
        return items

    def _choice(self, operator: str | None) -> Node | _Stray:
        options = [self._unary(operator)]
        while not self._at_end_of_sequence() and self._take(_OR):
            self._expect_term_after("OR")
            options.append(self._unary(operator))
        return options[0] if len(options) == 1 else Or(tuple(map(_searchable, options)))

    def _unary(self, operator: str | None) -> Node | _Stray:
        if (connective := self._peek(_OR) or self._peek(_AND)) and connective[0].isupper():
            raise _lacks_a_side(connective[0])
        if self._take(_MINUS):
            return Not(_searchable(self._operand(operator)))
        return self._operand(operator)

    def _operand(self, operator: str | None) -> Node | _Stray:
        self._take(_PLUS)
        if named := self._take(_OPERATOR):
            operator = named[1].lower()
        elif lookalike := self._peek(_OPERATOR_LOOKALIKE):
            refuse_mistaken_operator(lookalike[1].lower())

        if opener := self._take(_OPENER):
            return self._group(opener, operator)
        if operator in ("from", "to", "cc") and (person := self._take(_NAME_AND_ADDRESS)):
            return self._term(operator, person[0])
        if phrase := self._take(_PHRASE):
            value = phrase[1].strip() + phrase[2]
        elif self._text.startswith('"', self._position):
            raise self._unclosed("quote", self._position, '"')
        else:
            value = word[0] if (word := self._take(_WORD)) else ""
            if not named and not tokens(fold(value)):
                return _Stray(value)
        if operator and not value:
            raise MailError(
                f"{quoted(operator + ':')} has no value. Write one straight after the colon, with no space, "
                "or put the term in double quotes to search for it as text."
            )
        return self._term(operator, value or '""')

    def _group(self, opener: re.Match[str], operator: str | None) -> Node | _Stray:
        self._depth += 1
        if self._depth > LIMITS.query_depth:
            raise MailError(f"The query nests parentheses over {LIMITS.query_depth} deep. Flatten it.")
        items = self._sequence(operator)
        closer = _CLOSERS[opener[0]]
        if not self._text.startswith(closer, self._position):
            raise self._unclosed("parenthesis" if closer == ")" else "brace", opener.start(), closer)
        self._position += 1
        self._depth -= 1
        if all(isinstance(item, _Stray) for item in items):
            typed = self._text[opener.start() : self._position]
            if operator:
                raise nothing_to_find(f"{operator}:{typed}")
            return _Stray(typed)
        return _joined(And if closer == ")" else Or, items, operator)

    def _term(self, operator: str | None, value: str) -> Node:
        node = term(operator, value, self._now)
        self._terms += len(node.operands) if isinstance(node, Or) else 1
        if self._terms > LIMITS.query_terms:
            raise MailError(f"The query has over {LIMITS.query_terms} terms. Split it into several searches.")
        return node

    def _expect_term_after(self, connective: str) -> None:
        if self._at_end_of_sequence():
            raise _lacks_a_side(connective)

    def _at_end_of_sequence(self) -> bool:
        self._take(_SPACE)
        return self._position == len(self._text) or self._text[self._position] in ")}"

    def _peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self._position)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self._peek(pattern):
            self._position = match.end()
        return match

    def _unclosed(self, what: str, start: int, closer: str) -> MailError:
        return MailError(
            f"The {what} in {quoted(self._text[start:])} is never closed. Add a {closer} to end it."
        )


def _joined(kind: type[And] | type[Or], items: list[Node | _Stray], operator: str | None) -> Node:
    # Among words, punctuation came with a pasted subject. Anywhere else it was meant to do something.
    if any(isinstance(item, Text) and item.field == operator for item in items):
        items = [item for item in items if not isinstance(item, _Stray)]
    nodes = tuple(map(_searchable, items))
    return nodes[0] if len(nodes) == 1 else kind(nodes)


def _searchable(item: Node | _Stray) -> Node:
    if isinstance(item, _Stray):
        raise nothing_to_find(item.typed)
    return item


def _lacks_a_side(connective: str) -> MailError:
    return MailError(f'{connective} needs a term on each side. To search for the word, write "{connective}".')
