import socket

import pytest

from tests.support.proxy import Proxy


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture
def proxy(listener):
    with Proxy(listener.getsockname()[1]) as proxy:
        yield proxy


@pytest.fixture
def link(listener, proxy):
    with socket.create_connection(("127.0.0.1", proxy.port)) as client, listener.accept()[0] as server:
        yield client, server


def test_counts_round_trips(proxy, link):
    client, server = link
    for _ in range(3):
        client.sendall(b"?")
        server.sendall(server.recv(1))
        assert client.recv(1) == b"?"
    assert (proxy.connections, proxy.round_trips) == (1, 3)


def test_cuts_after_so_many_bytes_once(listener, proxy, link):
    client, server = link
    proxy.cut_after(4)
    server.sendall(b"0123456789")
    assert client.recv(10, socket.MSG_WAITALL) == b"0123"
    with socket.create_connection(("127.0.0.1", proxy.port)) as client, listener.accept()[0] as server:
        server.sendall(b"0123456789")
        assert client.recv(10, socket.MSG_WAITALL) == b"0123456789"


def test_cut_closes_both_ends(proxy, link):
    client, server = link
    client.sendall(b"?")
    server.recv(1)
    proxy.cut()
    assert (client.recv(1), server.recv(1)) == (b"", b"")


def test_stall_holds_bytes_until_resume(proxy, link):
    client, server = link
    proxy.stall()
    server.sendall(b"!")
    client.settimeout(0.1)
    with pytest.raises(TimeoutError):
        client.recv(1)
    proxy.resume()
    client.settimeout(None)
    assert client.recv(1) == b"!"
