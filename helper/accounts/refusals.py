"""Remembers that a sign-in was refused, so that a wrong password doesn't get the account locked."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from helper.accounts.passwords import NeedsSignIn
from helper.api.limits import LIMITS

# In an account's directory. It holds the last refusal of IMAP, for a sync process that follows a crash.
IMAP_REFUSAL: Final = "refused"


class Refusals:
    """After `tries` in a row, one more is allowed after each rest: servers also refuse good passwords."""

    def __init__(self, tries: int, file: Path | None = None) -> None:
        self._tries = tries
        self._file = file
        self._count, self._last_at, self._reason = 0, 0.0, ""
        if file:
            with suppress(OSError, UnicodeError):
                self._count, self._last_at, self._reason = (
                    tries,
                    file.stat().st_mtime,
                    file.read_text("utf-8"),
                )

    def check(self) -> None:
        if self._count >= self._tries and abs(time.time() - self._last_at) < LIMITS.refusal_rest_s:
            raise NeedsSignIn(
                f"{self._reason} Maho waits {LIMITS.refusal_rest_s // 60} minutes between tries."
            )

    def add(self, reason: str) -> None:
        self._count, self._last_at, self._reason = self._count + 1, time.time(), reason
        if self._file:
            with suppress(OSError):  # On a full disk, memory has to do.
                self._file.write_text(reason, "utf-8", "replace")

    def clear(self) -> None:
        self._count = 0
