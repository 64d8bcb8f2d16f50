"""A row's line where no words were searched for."""

import re
from collections.abc import Iterator
from itertools import islice

from helper.search.line import REACH, WIDTH, head, one_line

_OPENING_LINES = 200

_UNQUOTED_LINE = re.compile(r"^[^\S\n]*+([^>\s].{0,1999})", re.MULTILINE)
_QUOTE_FOLLOWS = re.compile(r"\s*+>")
# Looser than `message.attribution`, which cuts bodies: here a wrong guess only skips a line.
_ATTRIBUTION = re.compile(r"wrote|writes|said|schrieb|écrit|escribió|scritto|写道|@|\d:\d\d")
_WRAPPED_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Il|Op|Em) (?=.*\d:\d\d).*[^.!?\s]\s*+$")
_END_OF_OWN_TEXT = re.compile(
    r"-- ?\r?$|-{2,} ?Original Message"
    r"|(?:From|Von|De|Da|Van) ?: .{1,300}\n(?:Sent|Gesendet|Envoyé|Enviado(?: el)?|Inviato|Verzonden) ?: ",
    re.MULTILINE,
)
# Exchange's "You don't often get email from ..." has this link in every language.
_FIRST_CONTACT_LINK = "aka.ms/LearnAboutSenderIdentification"
_FIRST_CONTACT = re.compile(rf"^.*{re.escape(_FIRST_CONTACT_LINK)}(?:[^\[\]]{{0,40}}\]|[>.]*)\s*")
_LINK_ADDRESS = re.compile(r"(?:[(<\[] ?)?(?:https?://|mailto:)[^\s<>]*(?:>| [)\]])?")
_RULE = re.compile(r"[-=_*~#─][-=_*~#─]{2,}")


def opening(body: str) -> str:
    """How the writer's own text begins, or failing that, how the body does."""
    line = ""
    for text in _own_lines(body):
        if "://" in text or "mailto:" in text:
            text = _LINK_ADDRESS.sub("", text)
        line = f"{line} {one_line(_RULE.sub(' ', text))}".strip()
        if len(line) > WIDTH:
            break
    return head(line or one_line(body.lstrip()[:REACH]), WIDTH)


def _own_lines(body: str) -> Iterator[str]:
    started = False
    for line in islice(_UNQUOTED_LINE.finditer(body), _OPENING_LINES):
        if started and _END_OF_OWN_TEXT.match(body, line.start(1)):
            return
        text = _FIRST_CONTACT.sub("", line[1]) if _FIRST_CONTACT_LINK in line[1] else line[1]
        if text and not _introduces_quote(body, line):
            # The rule above a mail forwarded without a word isn't the writer's text.
            started = started or not text.startswith(("___", "--"))
            yield text


def _introduces_quote(body: str, line: re.Match[str]) -> bool:
    if _WRAPPED_ATTRIBUTION.match(line[1]) and not _QUOTE_FOLLOWS.match(body, line.end()):
        line = _UNQUOTED_LINE.match(body, line.end() + 1) or line
    text = line[1][-2 * WIDTH :].rstrip()
    return bool(
        text.endswith((":", "："))
        and _QUOTE_FOLLOWS.match(body, line.end())
        and _ATTRIBUTION.search(text[:-1])
    )
