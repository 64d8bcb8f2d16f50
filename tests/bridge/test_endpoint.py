import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bridge.endpoint import Endpoint, NotSent
from tests.support.maho import free_port

ANSWERS = {
    "/moved": b"HTTP/1.1 307 Moved\r\nLocation: /stream\r\n\r\n",
    "/stream": b'HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n: ping\n\ndata: {"id": 1}\n\n',
    "/cut": b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"id"',
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.wfile.write(ANSWERS[self.path])


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Endpoint(f"http://localhost:{server.server_port}", "maho_pat_x")
        server.shutdown()


def test_a_token_goes_to_no_proxy_and_follows_no_redirect(endpoint):
    assert endpoint.post("/moved", {}).status == 307


def test_an_event_stream_gives_its_message(endpoint):
    assert endpoint.post("/stream", {}).body == {"id": 1}


def test_a_request_that_may_have_run_is_told_from_one_that_never_left(endpoint):
    with pytest.raises(ConnectionError):
        endpoint.post("/cut", {})
    with pytest.raises(NotSent):
        Endpoint(f"http://127.0.0.1:{free_port()}").post("/cut", {})
