"""The bridge as a process, driven line by line."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from bridge.relay import AWAY

CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}


def request(request_id, method, **params):
    return (
        json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}).encode() + b"\n"
    )


def call(request_id, name, **arguments):
    return request(request_id, "tools/call", name=name, arguments=arguments)


def ask(bridge, line):
    bridge.stdin.write(line)
    bridge.stdin.flush()
    return json.loads(bridge.stdout.readline())


@pytest.fixture
def start_bridge(bridge_command):
    with ExitStack() as stack:

        def start(wait_s=0):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            bridge = stack.enter_context(subprocess.Popen(bridge_command(wait_s), **pipes))
            stack.callback(bridge.kill)
            return bridge

        yield start


@pytest.fixture
def listener(socket_path):
    with socket.create_server(socket_path, family=socket.AF_UNIX) as listener:
        yield listener


def test_imports_nothing_slow():
    script = "import sys, bridge.relay; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not imported & {"asyncio", "dataclasses", "logging", "mcp", "maho", "helper", "PySide6"}


def test_says_once_that_the_browser_is_away_and_serves_files(bridge_command, tmp_path):
    (tmp_path / "in").write_bytes(request(1, "initialize", **CLIENT) + request(2, "ping").rstrip())
    with (tmp_path / "in").open() as stdin, (tmp_path / "out").open("w") as stdout:
        done = subprocess.run(bridge_command(0.1), stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
    greeting, pong = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert (greeting["result"]["protocolVersion"], pong["result"]) == ("2025-06-18", {})
    assert (done.returncode, done.stderr) == (0, f"maho mcp: {AWAY}\n".encode())


def test_holds_the_client_for_a_starting_browser(start_bridge, browser):
    bridge = start_bridge(wait_s=100)
    bridge.stdin.write(request(1, "initialize", **CLIENT))
    bridge.stdin.flush()
    browser.start()
    output, errors = bridge.communicate()
    assert (json.loads(output)["result"]["serverInfo"]["name"], errors) == ("browser", b"")


def test_closing_stdin_delivers_reads_and_cancels_writes(start_bridge, browser):
    browser.start()
    bridge = start_bridge()
    ask(bridge, request(1, "initialize", **CLIENT))
    ask(bridge, request(2, "tools/list"))
    output, _ = bridge.communicate(call(3, "write", sleep_s=1000) + call(4, "read", sleep_s=0.2))
    assert (json.loads(output)["id"], bridge.returncode) == (4, 0)
    browser.wait_for("client left")


def test_relays_lines_unchanged_when_each_side_writes_before_it_reads(start_bridge, listener):
    padding = "é ".encode() * 10_000
    requests = b"".join(b'{ "id":%d, "method":"%b","jsonrpc":"2.0"}\r\n' % (n, padding) for n in range(200))
    replies = b"".join(
        b'{"result": {"a":"%b"}, "id":%d,"jsonrpc":"2.0"}\n' % (padding, n) for n in range(200)
    )
    bridge = start_bridge()
    with listener.accept()[0] as link, link.makefile("rb") as received:
        bridge.stdin.write(requests)
        bridge.stdin.flush()
        link.sendall(replies)
        assert received.read(len(b"preamble\n" + requests)) == b"preamble\n" + requests
        assert bridge.communicate()[0] == replies


def test_half_a_reply_never_reaches_the_client(start_bridge, listener):
    bridge = start_bridge()
    bridge.stdin.write(call(1, "read"))
    bridge.stdin.flush()
    with listener.accept()[0] as link, link.makefile("rb") as received:
        assert [received.readline(), received.readline()] == [b"preamble\n", call(1, "read")]
        link.sendall(b'{"jsonrpc":"2.0","id":1,"resu')
    assert json.loads(bridge.communicate()[0])["result"]["isError"]


def test_refuses_an_overlong_line_and_carries_on(start_bridge):
    bridge = start_bridge()
    refusal = ask(bridge, call(7, "read", text="x" * 5_000_000))
    assert (refusal["id"], refusal["error"]["code"]) == (7, -32600)
    assert ask(bridge, request(8, "ping"))["id"] == 8


def test_a_closed_stdout_ends_it_quietly(start_bridge, listener):
    bridge = start_bridge()
    bridge.stdout.close()
    with listener.accept()[0] as link:
        link.sendall(b'{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n')
        assert (bridge.wait(), bridge.stderr.read()) == (0, b"")


def test_waits_for_no_reply_once_the_client_has_died(start_bridge, listener):
    bridge = start_bridge()
    bridge.stdin.write(call(1, "never_listed"))
    bridge.stdin.close()
    bridge.stdout.close()
    assert bridge.wait() == 0
