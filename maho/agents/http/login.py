"""The routes of `maho mail login` and `logout`."""

import asyncio

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from helper.api.limits import LIMITS
from maho.agents.http.admission import Admission
from maho.agents.http.exchange import Refused, decode, read_body
from maho.agents.logins import LoginGone, Logins
from maho.agents.tokens import Tokens
from maho.errors import MahoError


class _Begin(Struct):
    name: str = ""


class _Collect(Struct):
    secret: str


def login_routes(logins: Logins, tokens: Tokens, admission: Admission) -> list[Route]:
    async def begin(request: Request) -> Response:
        name = decode(await read_body(request, LIMITS.login_bytes), _Begin).name
        try:
            login = logins.begin(name)
        except MahoError as error:
            raise Refused(429, "rate_limited", str(error), {"Retry-After": str(LIMITS.login_s)}) from None
        return JSONResponse({"code": login.code, "secret": login.secret, "expires_in": LIMITS.login_s})

    async def collect(request: Request) -> Response:
        secret = decode(await read_body(request, LIMITS.login_bytes), _Collect).secret
        try:
            token = logins.collect(secret)
        except LoginGone as error:
            raise Refused(410, "gone", str(error)) from None
        return JSONResponse({"token": token}) if token else JSONResponse({"status": "waiting"}, 202)

    async def logout(request: Request) -> Response:
        token_id = admission.identify(request).token_id
        assert token_id
        await asyncio.to_thread(tokens.revoke, token_id)
        return Response(status_code=204)

    return [
        Route("/api/login", begin, methods=["POST"]),
        Route("/api/login/collect", collect, methods=["POST"]),
        Route("/api/logout", logout, methods=["POST"]),
    ]
