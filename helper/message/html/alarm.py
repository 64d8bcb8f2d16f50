"""Tells hidden text that deserves a warning from the kinds that ordinary mail has."""

import re
from typing import Final

from selectolax.lexbor import LexborNode

from helper.message.characters import single_line
from helper.message.html.rules import SHOWN_ON_PHONES

MAX_PREHEADER_CHARS: Final = 250
MAX_PHONE_ONLY_CHARS: Final = 250
MAX_BROWSER_OFFER_CHARS: Final = 120

_WORD = re.compile(r"[^\W_]+")
_BROWSER_OFFER = re.compile(
    r"\b(?:view|read|open)\b.*\b(?:browser|online|web)|web ?version|im browser|navigateur|navegador",
    re.IGNORECASE | re.DOTALL,
)
# GitHub ends every notification with a message id, to stop Gmail from folding the footer away.
# Zendesk hides a ticket's id, and Proofpoint marks both ends of its banner.
_FURNITURE = re.compile(
    r"Message ID: <[^\s<>]{1,200}>|\W*+(?i:menu|close)\W*+"
    r"|\s*+(?:\[[\dA-Z]{4,6}-[\dA-Z]{4,5}\]|ZjQcmQRYFpfptBanner(?:Start|End))\s*+"
)


class HiddenText:
    def __init__(self) -> None:
        # The first visible text, and whether a preheader may still follow it.
        self._opening = ""
        self.is_opening = True
        self._is_at_top = True
        self._preheader: list[str] = []
        self._for_phones: list[str] = []
        self._hidden: list[str] = []

    def note_opening(self, text: str) -> None:
        """Each visible text, while it `is_opening`."""
        self._opening += text.strip() + " "
        self.is_opening = len(self._opening) <= MAX_BROWSER_OFFER_CHARS
        self._is_at_top = self.is_opening and bool(_BROWSER_OFFER.search(self._opening))

    def note_hidden(self, node: LexborNode) -> None:
        if node.is_element_node and SHOWN_ON_PHONES in (node.attributes.get("style") or ""):
            self._for_phones.append(node.text(separator=" "))
        elif not _FURNITURE.fullmatch(node.text()):
            (self._preheader if self._is_at_top else self._hidden).append(node.text(separator=" "))

    def says_more_than(self, text: str) -> bool:
        """Whether anything was hidden besides a preview line, a little for phones, and repeats."""
        preheader = " ".join(_WORD.findall(single_line(" ".join(self._preheader), [])))
        is_preview = text and len(preheader) <= MAX_PREHEADER_CHARS
        hidden = _words(*self._hidden, "" if is_preview else preheader)
        if not hidden and not self._for_phones:
            return False
        seen = _words(text)
        return bool(hidden - seen) or sum(map(len, _words(*self._for_phones) - seen)) > MAX_PHONE_ONLY_CHARS


def _words(*texts: str) -> set[str]:
    return set(_WORD.findall(" ".join(texts).lower()))
