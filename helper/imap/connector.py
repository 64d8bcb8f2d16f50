"""Opens an account's connections, one sign-in at a time, so that a wrong password is tried once."""

import threading
import time
from contextlib import closing
from typing import Final

from helper.accounts.account import Account
from helper.accounts.passwords import NeedsSignIn, password_for
from helper.api.setup import Secret
from helper.imap.connection import Connection

# Servers also refuse a good password now and then, and keyrings get unlocked.
_REST_AFTER_REFUSAL_S: Final = 30 * 60


class Connector:
    def __init__(self, account: Account, password_in_memory: Secret | None) -> None:
        self._account = account
        self._in_memory = password_in_memory
        self._password: Secret | None = None
        self._refusal = ""
        self._rest_until = 0.0
        self._lock = threading.Lock()

    def connect(self) -> closing[Connection]:
        with self._lock:
            if time.time() < self._rest_until:
                raise NeedsSignIn(self._refusal)
            try:
                return closing(self._sign_in())
            except NeedsSignIn as refusal:
                self._refusal, self._rest_until = str(refusal), time.time() + _REST_AFTER_REFUSAL_S
                raise

    def _sign_in(self) -> Connection:
        if self._password:
            try:
                return Connection(self._account, self._password)
            except NeedsSignIn:
                # A password command may have a newer one.
                stale, self._password = self._password, None
                if password_for(self._account, self._in_memory) == stale:
                    raise
        self._password = password_for(self._account, self._in_memory)
        try:
            return Connection(self._account, self._password)
        except NeedsSignIn:
            self._password = None
            raise
