import asyncio
import json

import pytest

from maho.agents.preamble import METHOD
from maho.agents.socket_transport import serve_agent

LIMIT = 200


def connect(**members):
    return json.dumps({"jsonrpc": "2.0", "method": METHOD, **members}).encode()


@pytest.mark.parametrize(
    "first_line",
    [
        b"private " * LIMIT,
        connect(),
        connect(params="private"),
        connect(params={"private": 1}),
        connect(params={"scopes": ["private"]}),
    ],
    ids=["overlong", "no terms", "wrong type", "unknown term", "unknown scope"],
)
def test_a_bad_first_line_ends_the_connection_with_nothing_served_or_quoted(first_line, caplog):
    ping = b'{"jsonrpc":"2.0","id":7,"method":"ping"}\n'

    async def rest_after_serving():
        reader = asyncio.StreamReader(LIMIT)
        reader.feed_data(first_line + b"\n" + ping)
        reader.feed_eof()
        await serve_agent(dispatcher=None, reader=reader, writer=None)
        return await reader.read()

    assert asyncio.run(rest_after_serving()) == ping
    assert caplog.messages == ["Closed a connection whose first line is too long or has bad terms"]
