"""Ids as callers see them: the account's id, a letter for the kind, and a hash."""

import re
from enum import Enum
from typing import Final

from helper.api.errors import BadRequest, MailError, quoted

# Patterns. A letter comes first, so that no client takes an id for a number.
ACCOUNT_ID: Final = "a[a-z0-9]{3}"
NUMBER: Final = "[0-9a-f]{1,15}"


class Kind(Enum):
    EMAIL = "m", "It may have been deleted. List or search mail again."
    THREAD = "t", "Take thread_id from a listed mail."
    FOLDER = "f", "List the folders for their ids."

    def __init__(self, letter: str, advice: str) -> None:
        self._letter = letter
        self.pattern = f"{ACCOUNT_ID}{letter}{NUMBER}"
        self._advice = advice

    def spell(self, account_id: str, number: int) -> str:
        return f"{account_id}{self._letter}{number:x}"

    def read(self, text: str) -> tuple[str, int]:
        if found := re.fullmatch(f"({ACCOUNT_ID}){self._letter}({NUMBER})", text.strip()):
            return found[1], int(found[2], 16)
        raise BadRequest(str(self.unknown(text)))

    def unknown(self, text: str) -> MailError:
        """The same for what never was and for what the caller may not see."""
        return MailError(f"There is no {self.name.lower()} with the id {quoted(text)}. {self._advice}")
