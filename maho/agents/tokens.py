"""Bearer tokens for HTTP. A secret is shown once, and only its hash is kept."""

import hashlib
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, Literal

import msgspec

from helper.api.errors import quoted
from helper.api.files import lock, write_whole
from helper.api.limits import LIMITS
from maho.agents.scopes import Scope, scopes_named
from maho.errors import MahoError

log = logging.getLogger(__name__)

PLACE: Final = "Settings > Agents > Tokens"
_PREFIX: Final = "maho_pat_"


@dataclass(frozen=True)
class Token:
    id: str
    name: str
    scopes: frozenset[Scope]
    # Ids, addresses or names. None is every account that isn't hidden.
    accounts: tuple[str, ...] | None
    # Unix times, in seconds.
    created: int
    expires: int | None
    last_used: int | None

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1]
    by_hash: dict[str, Token]


class Tokens:
    """Any thread may use it. Listeners run on the thread that made the change.

    Another process may revoke by rewriting the file. What it adds there counts only from the next start.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._listeners: list[Callable[[], None]] = []
        self._lock = threading.Lock()
        self._uses: dict[str, int] = {}
        # Why the file can't be read. No token works meanwhile.
        self.problem: str | None = None
        # Replaced, never changed, so that a request never waits for the disk.
        self._by_hash = self._read()

    def create(
        self,
        name: str,
        scopes: Iterable[str],
        accounts: Iterable[str] | None = None,
        expires: int | None = None,
    ) -> tuple[Token, str]:
        """The token, and its secret."""
        token = Token(
            id=secrets.token_hex(4),
            name=name.strip(),
            scopes=scopes_named(scopes),
            accounts=None if accounts is None else tuple(accounts),
            created=int(time.time()),
            expires=expires,
            last_used=None,
        )
        _check(token)
        secret = _PREFIX + secrets.token_hex(32)
        with self._rewriting() as stored:
            stored[_hash(secret)] = token
        with self._lock:
            self._by_hash = self._by_hash | {_hash(secret): token}
        self._announce()
        return token, secret

    def all(self) -> list[Token]:
        """Oldest first, expired ones too."""
        return [self._with_last_use(token) for token in self._by_hash.values()]

    def live_ids(self) -> frozenset[str]:
        return frozenset(token.id for token in self._by_hash.values() if not token.expired)

    def use(self, secret: str) -> Token | None:
        """The live token with this secret. The time of use is on disk after the next `sync`."""
        token = self._by_hash.get(_hash(secret))
        if token is None or token.expired:
            return None
        self._uses[token.id] = int(time.time())
        return token

    def revoke(self, id: str) -> None:
        self.require_readable()
        # In force before it is saved, so that a full disk can't keep a token alive.
        with self._lock:
            key = next((key for key, token in self._by_hash.items() if token.id == id), None)
            if key is None:
                raise MahoError(f"There is no token {quoted(id)}. `maho token list` shows them.")
            self._by_hash = {other: token for other, token in self._by_hash.items() if other != key}
        self._announce()
        with self._rewriting() as stored:
            stored.pop(key, None)

    def sync(self) -> None:
        """Saves the times of last use, and drops the tokens that another process has revoked."""
        if self._by_hash:
            try:
                with self._rewriting():
                    pass
            except MahoError as error:
                log.warning("%s", error)

    def require_readable(self) -> None:
        if self.problem:
            raise MahoError(self.problem)

    def watch(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def _rewriting(self) -> Iterator[dict[str, Token]]:
        before = self._by_hash
        try:
            with self._lock, lock(self._file.with_suffix(".lock")):
                stored = self._read()
                self._by_hash = {key: token for key, token in self._by_hash.items() if key in stored}
                self.require_readable()
                wanted = {key: self._with_last_use(token) for key, token in stored.items()}
                yield wanted
                if wanted != stored:
                    write_whole(self._file, msgspec.json.format(msgspec.json.encode(_File(1, wanted))))
        except OSError as error:
            raise MahoError(f"Can't save {self._file}: {error.strerror}. The change won't last.") from None
        finally:
            if self._by_hash != before:
                self._announce()

    def _read(self) -> dict[str, Token]:
        self.problem = None
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_File).by_hash
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, RecursionError) as error:
            self.problem = (
                f"Can't read {self._file}, so no token works: {error}\n"
                "Mend or remove that file, then start Maho again."
            )
            return {}

    def _with_last_use(self, token: Token) -> Token:
        return replace(token, last_used=self._uses.get(token.id, token.last_used))

    def _announce(self) -> None:
        for listener in self._listeners:
            listener()


def _check(token: Token) -> None:
    if not 0 < len(token.name) <= LIMITS.token_name_chars or not token.name.isprintable():
        raise MahoError(f"Give the token a name of 1 to {LIMITS.token_name_chars} printable characters.")
    if not token.scopes:
        raise MahoError(f"Give the token at least one scope: {', '.join(Scope)}.")
    if token.expired:
        raise MahoError("That expiry has passed. Choose a later one.")


def _hash(secret: str) -> str:
    # 256 random bits need no salt or stretching.
    return hashlib.sha256(secret.encode()).hexdigest()
