"""Links that sign a person in, verify an address or reset a password."""

import re
from itertools import islice
from typing import Final

from helper.message.codes import words

_MOST_LINKS: Final = 40
_REACH: Final = 200

_URL: Final = re.compile(r"https?://[^\s<>\"/?#]+([^\s<>\"]*)")
_LONG_PIECE: Final = re.compile(r"[\w%-]{8,}")
_NOT_WORDS: Final = re.compile(r"\d[A-Za-z]|[A-Za-z]\d|[A-Z]{2}[a-z]|\d{6}|[a-z]{20}")


def likeliest_link(text: str, *, cut: bool) -> str:
    """The first link with the best evidence. `cut` says that the text may end partway through one."""
    subject = text.partition("\n")[0].lower()
    best, best_evidence = "", 1
    previous_end = len(subject)
    for match in islice(_URL.finditer(text, len(subject)), _MOST_LINKS):
        lead = text[max(previous_end, match.start() - _REACH) : match.start()].lower()
        previous_end = match.end()
        if not _holds_secret(match[1]) or (cut and match.end() == len(text)):
            continue
        evidence = _weigh(subject, lead, match[1].lower())
        if evidence > best_evidence:
            best, best_evidence = match[0].rstrip(".,;:!?)]'。"), evidence
    return best


def _holds_secret(path: str) -> bool:
    """A link that is the same for everyone signs nobody in."""
    return any(map(_NOT_WORDS.search, _LONG_PIECE.findall(path)))


def _weigh(subject: str, lead: str, path: str) -> int:
    """One sign alone counts for 1, which is not enough."""
    label = lead.rstrip(" \n(<[").rpartition("\n")[2]
    if words.NOT_FOR_SIGNING_IN.search(f"{label[-80:]} {path}"):
        return 0
    in_url = bool(words.PURPOSE_IN_URL.search(path))
    in_subject = bool(words.LINK_PURPOSE.search(subject))
    in_label = bool(words.LINK_PURPOSE.search(label))
    in_lead = bool(words.LINK_PURPOSE.search(lead))
    signs = in_url + in_subject + in_lead
    return signs + in_label if signs > 1 else signs
