import time

import pytest

from helper.api.limits import LIMITS
from maho.errors import MahoError
from tests.support.transports import http_client

pytestmark = pytest.mark.anyio


async def begin(client, name="laptop"):
    return (await client.post("/api/login", json={"name": name})).json()


async def collect(client, secret):
    return await client.post("/api/login/collect", json={"secret": secret})


async def test_only_the_requester_collects_and_only_once(core, stranger):
    login = await begin(stranger, "lap\x1b\u202etop")
    assert (core.approvals.queue, core.tokens.all()) == ((), [])
    assert (await collect(stranger, login["secret"])).status_code == 202
    assert core.logins.find(f" {login['code'].lower().replace('-', ' ')}").name == "laptop"
    core.logins.grant(login["code"], "My laptop", ["mail:read"])
    assert core.logins.find(login["code"]) is None
    for guess in (login["code"], "", "é"):
        assert (await collect(stranger, guess)).status_code == 410
    secret = (await collect(stranger, login["secret"])).json()["token"]
    assert (await collect(stranger, login["secret"])).status_code == 410

    async with http_client(core, secret) as client:
        assert (await client.post("/api/v1/maho_status")).status_code == 200
        assert (await client.post("/api/logout")).status_code == 204
        assert (await client.post("/api/v1/maho_status")).status_code == 401
    assert core.tokens.all() == []


async def test_logins_are_few_and_expire(core, stranger, monkeypatch):
    granted, waiting, *_ = [await begin(stranger) for _ in range(LIMITS.logins)]
    assert (await begin(stranger))["error"] == "rate_limited"
    core.logins.grant(granted["code"], "Late", ["mail:read"])
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + granted["expires_in"])
    assert (await collect(stranger, granted["secret"])).status_code == 410
    with pytest.raises(MahoError, match="expired"):
        core.logins.grant(waiting["code"], "Later", ["mail:read"])
    assert "code" in await begin(stranger)
