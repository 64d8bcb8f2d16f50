"""Signs an account in with whatever it has, one attempt at a time, renewing that where it can."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from helper.accounts import passwords
from helper.accounts.account import Account
from helper.accounts.grants import Grant
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.refusals import Refusals
from helper.api.files import lock
from helper.api.setup import Secret

T = TypeVar("T")


class Credentials:
    def __init__(
        self, account: Account, in_memory: Secret | None, directory: Path, refusals: Refusals
    ) -> None:
        self._account = account
        self._in_memory = in_memory
        self._directory = directory
        self._refusals = refusals
        self._accepted: Secret | None = None
        self._grant: Grant | None = None
        self._lock = threading.Lock()

    def sign_in(self, attempt: Callable[[Secret], T]) -> T:
        """`attempt` gets a password or a Token, and raises NeedsSignIn if the server refuses that."""
        with self._lock:
            self._refusals.check()
            try:
                result = self._try(attempt)
            except NeedsSignIn as refusal:
                self._accepted = None
                self._refusals.add(str(refusal))
                raise
            self._refusals.clear()
            return result

    def _try(self, attempt: Callable[[Secret], T]) -> T:
        # Going by the secret, not the account, a grant can never be sent as if it were a password.
        saved = self._accepted or self._saved()
        if saved.is_grant:
            result = self._with_token(Grant.within(saved), attempt)
        else:
            try:
                result = attempt(saved)
            except NeedsSignIn:
                # One that used to work may have been changed since, in a password manager.
                if not self._accepted or (saved := self._saved()) == self._accepted:
                    raise
                result = attempt(saved)
        self._accepted = saved
        return result

    def _with_token(self, saved: Grant, attempt: Callable[[Secret], T]) -> T:
        grant = self._grant = self._grant or saved
        if grant.is_fresh:
            try:
                return attempt(grant.token)
            except NeedsSignIn:
                pass  # A token can be withdrawn early.
        self._grant = self._successor(grant)
        return attempt(self._grant.token)

    def _successor(self, spent: Grant) -> Grant:
        from helper.accounts.oauth import refresh  # Slow to load, and most accounts never need it.

        if self._in_memory:
            return refresh(spent)
        # The helper and the sync process share a grant through the keyring, and take turns to replace it.
        with lock(self._directory / "grant.lock"):
            # Ours is the newer only if the keyring failed to take it.
            latest = max(spent, Grant.within(self._saved()), key=lambda grant: grant.issued_at)
            if latest == spent or not latest.is_fresh:
                latest = refresh(latest)
                passwords.remember(self._account, latest.secret)
            return latest

    def _saved(self) -> Secret:
        return passwords.password_for(self._account, self._in_memory)
