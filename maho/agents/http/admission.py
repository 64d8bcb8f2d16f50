"""What a request passes before it reaches the gates: where it comes from, its token and its rate."""

import math
import re
import time
from typing import Final

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from maho.agents.callers import Caller
from maho.agents.http.exchange import Refused
from maho.agents.tokens import PLACE, Tokens
from maho.profile.login import LOOPBACK
from maho.profile.settings import HTTP_RATE_PER_MINUTE, Settings

# Any port, since ssh and containers forward from ports of their own.
_AUTHORITY: Final = rf"{LOOPBACK}(:\d{{1,5}})?"
_HOST: Final = re.compile(_AUTHORITY, re.IGNORECASE | re.ASCII)
_ORIGIN: Final = re.compile(f"https?://{_AUTHORITY}", re.IGNORECASE | re.ASCII)


class LoopbackOnly:
    """Keeps websites out, DNS rebinding too. The SDK's own check would cover the MCP route alone."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        app = self._app
        if not _HOST.fullmatch(headers.get("host", "")):
            app = Refused(421, "foreign_host", "Reach Maho as localhost, 127.0.0.1 or [::1].").response
        elif not all(map(_ORIGIN.fullmatch, headers.getlist("origin"))):
            app = Refused(403, "foreign_origin", "Maho takes no requests from websites.").response
        await app(scope, receive, send)


class Bucket:
    """Holds a minute's requests, and refills evenly."""

    def __init__(self) -> None:
        self._spent = 0.0
        self._at = 0.0

    def take(self, per_minute: int, now: float) -> float:
        """0 if a request was taken, or else the seconds until one can be."""
        per_second = per_minute / 60
        self._spent = max(0, min(self._spent, per_minute) - (now - self._at) * per_second)
        self._at = now
        if (lacking := self._spent + 1 - per_minute) > 0:
            return lacking / per_second
        self._spent += 1
        return 0


class Admission:
    def __init__(self, tokens: Tokens, settings: Settings) -> None:
        self._tokens = tokens
        self._settings = settings
        self._buckets: dict[str, Bucket] = {}

    def identify(self, request: Request) -> Caller:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        token = self._tokens.use(secret.strip()) if scheme.lower() == "bearer" else None
        if token is None:
            raise Refused(
                401,
                "unauthorized",
                f"The token is missing, wrong, expired or revoked. Make one in {PLACE}.",
                {"WWW-Authenticate": "Bearer"},
            )
        return Caller(f"token:{token.id}", token.scopes, token.accounts, token.name, token.id)

    def charge(self, caller: Caller) -> None:
        bucket = self._buckets.setdefault(caller.identity, Bucket())
        if wait := math.ceil(bucket.take(self._settings[HTTP_RATE_PER_MINUTE], time.monotonic())):
            raise Refused(
                429,
                "rate_limited",
                f"This token has made too many requests. Wait {wait} s,"
                f" or raise {HTTP_RATE_PER_MINUTE.place}.",
                {"Retry-After": str(wait)},
            )

    def admit(self, request: Request) -> Caller:
        caller = self.identify(request)
        self.charge(caller)
        return caller
