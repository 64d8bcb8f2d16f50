import asyncio
import json
import socket
from contextlib import closing

from maho.agents.socket_stream import SocketStream

PING = b'{"jsonrpc":"2.0","id":7,"method":"ping"}\n'


def converse(said, unread=b"", limit=1 << 20):
    """The messages that the stream gave, its own replies, and how many turns another task had meanwhile."""

    async def run(ours, theirs):
        reader, writer = await asyncio.open_unix_connection(sock=ours, limit=limit)
        theirs.sendall(said)
        theirs.shutdown(socket.SHUT_WR)
        turns = []

        async def other():
            while True:
                turns.append(await asyncio.sleep(0))

        task = asyncio.create_task(other())
        with closing(writer):
            given = [item.message async for item in SocketStream(unread, reader, writer)]
        task.cancel()
        await writer.wait_closed()
        return given, len(turns)

    ours, theirs = socket.socketpair()
    with theirs, theirs.makefile("rb") as replies:
        given, turns = asyncio.run(run(ours, theirs))
        return [message.id for message in given], [json.loads(line) for line in replies], turns


def test_a_malformed_request_is_refused_and_the_next_is_served():
    bad_id, bad_method = (
        b'{"jsonrpc":"2.0","id":[],"method":"ping"}\n',
        b'{"jsonrpc":"2.0","id":3,"method":1}\n',
    )
    given, replies, _ = converse(bad_id + b"\xff{\n" + bad_method + PING.strip(), unread=PING)
    assert given == [7, 7]
    assert [(reply["id"], reply["error"]["code"]) for reply in replies] == [(None, -32600), (3, -32600)]


def test_a_flood_of_noise_leaves_other_tasks_their_turns():
    given, replies, turns = converse(b"\n" * 1000 + PING)
    assert (given, replies) == ([7], [])
    assert turns >= 1000


def test_a_line_past_the_limit_ends_the_stream():
    assert converse(PING + b" " * 200 + PING + PING, limit=100)[0] == [7]
