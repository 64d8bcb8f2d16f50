import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helper.api.limits import LIMITS
from maho.agents.http.admission import Bucket
from maho.profile.settings import HTTP_RATE_PER_MINUTE
from tests.support.transports import http_client

pytestmark = pytest.mark.anyio

MCP, REST = "/api/mcp", "/api/v1/maho_status"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


async def statuses(client, **headers):
    return {(await client.post(path, json=PING, headers=headers)).status_code for path in (MCP, REST)}


async def test_a_missing_wrong_expired_or_revoked_token_is_401(core, stranger, monkeypatch):
    _, brief = core.tokens.create("Brief", ["mail:read"], expires=int(time.time()) + 3600)
    token, revoked = core.tokens.create("Revoked", ["mail:read"])
    _, good = core.tokens.create("Good", ["mail:read"])
    for secret in (brief, revoked, good):
        assert await statuses(stranger, authorization=f"bearer {secret}") == {200}
    core.tokens.revoke(token.id)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3601)
    for header in (
        f"Bearer {brief}",
        f"Bearer {revoked}",
        f"Bearer {good}x",
        f"Basic {good}",
        "Bearer",
        good,
    ):
        assert await statuses(stranger, authorization=header) == {401}
    response = await stranger.post(MCP, json=PING)
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    assert response.json()["error"] == "unauthorized"
    assert (await stranger.get("/api/v1/inbox/summary")).status_code == 401


async def test_only_post_is_served(http, stranger):
    for client in (http, stranger):
        for method in ("GET", "DELETE", "PUT", "OPTIONS"):
            for path in (MCP, REST):
                response = await client.request(method, path)
                assert (response.status_code, response.headers["allow"]) == (405, "POST")
                assert response.json()["error"] == "method_not_allowed"
    assert (await http.post("/api/elsewhere")).json()["error"] == "not_found"


async def test_mcp_and_rest_drain_one_bucket_for_each_token(core, http):
    core.settings.set(HTTP_RATE_PER_MINUTE, 1)
    assert (await http.post(MCP, json=PING)).status_code == 200
    for path in (MCP, REST):
        response = await http.post(path, json=PING)
        assert (response.status_code, response.json()["error"]) == (429, "rate_limited")
        assert 1 <= int(response.headers["retry-after"]) <= 60
    async with http_client(core, core.tokens.create("Other", ["mail:read"])[1]) as other:
        assert (await other.post(REST)).status_code == 200
    core.settings.set(HTTP_RATE_PER_MINUTE, 100)
    assert await statuses(http) == {200}


@given(st.integers(1, 20), st.lists(st.floats(0, 10), max_size=100))
def test_a_bucket_gives_its_rate_and_an_honest_wait(per_minute, gaps):
    bucket, now = Bucket(), 0.0
    assert not any(bucket.take(per_minute, now) for _ in range(per_minute))
    for taken, gap in enumerate(gaps, 1):
        now += gap
        if wait := bucket.take(per_minute, now):
            now += wait + 1e-6
            assert bucket.take(per_minute, now) == 0
        assert taken <= now * per_minute / 60 + 1e-6


async def test_a_foreign_host_or_origin_is_refused_on_every_route(http):
    for host in ("evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "localhost:x"):
        assert await statuses(http, host=host) == {421}
    for origin in (
        "https://evil.example",
        "null",
        "http://localhost.evil.example",
        "http://localhost@a.example",
    ):
        assert await statuses(http, origin=origin) == {403}
    for path in ("/api/login", "/api/login/collect", "/api/logout", "/api/v1/openapi.json"):
        assert (await http.post(path, headers={"host": "evil.example"})).json()["error"] == "foreign_host"
        assert (await http.post(path, headers={"origin": "null"})).json()["error"] == "foreign_origin"


async def test_a_forwarded_port_is_not_foreign(http):
    for host in ("localhost:19999", "127.0.0.1:1", "[::1]:2222", "LOCALHOST"):
        assert await statuses(http, host=host, origin=f"http://{host}") == {200}


async def test_an_oversized_body_is_413_whether_declared_or_not(http):
    body = b" " * LIMITS.request_bytes + b"{}"

    async def chunks():
        yield body

    for path in (MCP, REST, "/api/login"):
        for content in (body, chunks()):
            response = await http.post(path, content=content)
            assert (response.status_code, response.json()["error"]) == (413, "too_large")
    assert (await http.post(REST, content=body[2:])).status_code == 200


async def test_a_malformed_body_is_400(http):
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000, b'{"a":' * 100_000, b'{"a":"\\ud800"}'):
        for path in (MCP, REST):
            response = await http.post(path, content=body, headers={"content-type": "application/json"})
            assert response.status_code == 400
