import socket

import pytest

from maho.profile.settings import HTTP_ENABLED, HTTP_PORT
from tests.support.maho import free_port, wait_for
from tests.support.transports import http_client

pytestmark = pytest.mark.anyio


def accepts(port):
    with socket.socket() as link:
        return link.connect_ex(("127.0.0.1", port)) == 0


async def test_the_switch_and_the_port_apply_at_once(core, http):
    first, second = core.settings[HTTP_PORT], free_port()
    assert (await http.post("/api/v1/maho_status")).status_code == 200
    core.settings.set(HTTP_PORT, second)
    wait_for(lambda: accepts(second))
    assert not accepts(first)
    core.settings.set(HTTP_ENABLED, False)
    wait_for(lambda: not accepts(second))
    core.settings.set(HTTP_PORT, first)
    core.settings.set(HTTP_ENABLED, True)
    wait_for(lambda: accepts(first))
    assert (await http.post("/api/v1/maho_status")).status_code == 200


async def test_a_port_in_use_is_reported_and_taken_once_free(core, monkeypatch):
    monkeypatch.setattr("maho.agents.http.service._RETRY_S", 0.05)
    heard = []
    core.change_listeners.append(lambda: heard.append(core.http_problem))
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        core.settings.set(HTTP_PORT, port)
        assert f"port {port}: Address already in use" in wait_for(lambda: heard and heard[-1])
    wait_for(lambda: heard[-1] is None)
    async with http_client(core) as client:
        assert (await client.get("/api/v1/openapi.json")).status_code == 200
