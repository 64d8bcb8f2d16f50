"""Handing a token to a program without pasting it: it shows a code, which the person types in Settings."""

import secrets
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from helper.api.limits import LIMITS
from maho.agents.tokens import Tokens
from maho.errors import MahoError

# No vowels, so no words, and nothing that looks like a digit.
_LETTERS: Final = "BCDFGHJKLMNPQRSTVWXZ"


class LoginGone(MahoError):
    def __init__(self) -> None:
        super().__init__("That login has expired or is used up. Run `maho mail login` again.")


@dataclass
class Login:
    # What the requester calls itself: untrusted.
    name: str
    code: str
    # Known to the requester alone, who collects with it.
    secret: str = field(repr=False)
    # Unix time, which unlike the monotonic clock goes on while the machine sleeps.
    deadline: float
    token: str | None = field(default=None, repr=False)


class Logins:
    """Any thread may use it. Nothing here outlives the browser."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._lock = threading.RLock()
        self._open: list[Login] = []

    def begin(self, name: str) -> Login:
        code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(2))
        shown = "".join(filter(str.isprintable, name[: LIMITS.token_name_chars]))
        login = Login(shown, code, secrets.token_urlsafe(32), time.time() + LIMITS.login_s)
        with self._lock:
            if len(self._current()) >= LIMITS.logins:
                raise MahoError("Too many logins are waiting. Try again in a few minutes.")
            self._open.append(login)
        return login

    def find(self, code: str) -> Login | None:
        """The login that still waits for the person."""
        with self._lock:
            waiting = (login for login in self._current() if login.token is None)
            return next((login for login in waiting if _bare(login.code) == _bare(code)), None)

    def grant(
        self,
        code: str,
        name: str,
        scopes: Iterable[str],
        accounts: Iterable[str] | None = None,
        expires: int | None = None,
    ) -> None:
        with self._lock:
            login = self.find(code)
            if login is None:
                raise LoginGone
            _, login.token = self._tokens.create(name, scopes, accounts, expires)

    def collect(self, secret: str) -> str | None:
        """The token, once. None while the person has yet to grant it."""
        with self._lock:
            for login in self._current():
                if secrets.compare_digest(login.secret.encode(), secret.encode()):
                    if login.token:
                        self._open.remove(login)
                    return login.token
        raise LoginGone

    def _current(self) -> list[Login]:
        self._open = [login for login in self._open if login.deadline > time.time()]
        return self._open


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()
