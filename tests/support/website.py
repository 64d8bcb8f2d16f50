"""Web pages on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Website(ThreadingHTTPServer):
    """Serves `pages` by path: HTML, or a function that answers the request itself.

    Any other path is a page titled with that path. `/hang` never answers.
    """

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {}
        # Each request's path and Cookie header.
        self.requests = []
        self.closing = threading.Event()
        self.host = f"localhost:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def cookies_sent_to(self, path):
        """One entry a request."""
        return [cookie for asked, cookie in self.requests if asked == path]

    def handle_error(self, *_):
        """Browsers drop connections as they please."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Cookie"]))
        if self.path == "/hang":
            self.server.closing.wait()
            return
        page = self.server.pages.get(self.path, f"<title>{self.path[1:]}</title>")
        if callable(page):
            page(self)
        else:
            self.answer(page)

    def answer(self, body="", status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
