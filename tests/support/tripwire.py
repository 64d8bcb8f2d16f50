"""An IMAP relay that sees commands, to act at a chosen step. It ends TLS with Dovecot's certificate."""

import re
import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress


class Tripwire:
    """After `arm`, the next command holding `word` runs `action`, before or after the server has done it."""

    def __init__(self, dovecot):
        self._trap = None
        self._refused = None
        # Each maps a pattern to what replaces it, in what Maho sends and in what it gets.
        self.command_edits = {}
        self.reply_edits = {}
        self.sprung = threading.Event()
        outer = self
        serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        serving.load_cert_chain(dovecot.ca_file.with_name("server.pem"))
        trusting = ssl.create_default_context(cafile=dovecot.ca_file)

        class Relay(socketserver.BaseRequestHandler):
            def handle(self):
                with (
                    suppress(OSError),
                    serving.wrap_socket(self.request, server_side=True) as client,
                    socket.create_connection(("127.0.0.1", dovecot.port)) as plain,
                    trusting.wrap_socket(plain, server_hostname="localhost") as server,
                ):
                    outer._relay(client, server)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
        self._closing = threading.Event()
        self.port = self._server.server_address[1]
        self.url = f"imaps://localhost:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def arm(self, word, action, *, after):
        """That link is then dropped, with the command or its answer undelivered."""
        self.sprung.clear()
        self._trap = (word, action, after)

    def disarm(self):
        self._trap = None

    def hold(self, word):
        """The next command holding `word` is never answered, and its link stays open. Others go on."""
        self.arm(word, lambda: self.sprung.set() or self._closing.wait(), after=False)

    def refuse(self, word):
        """Commands holding `word` are answered NO, until this is called with None."""
        self._refused = word

    def _relay(self, client, server):
        for end in (client, server):
            end.setblocking(False)
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        awaited = action = command_tag = None
        while not self._closing.is_set():
            for source in select.select([client, server], [], [], 0.05)[0]:
                try:
                    data = source.recv(1 << 16)
                except ssl.SSLWantReadError:
                    continue
                if not data:
                    return None
                target = server if source is client else client
                for pattern, new in (self.command_edits if source is client else self.reply_edits).items():
                    data = re.sub(pattern, new, data)
                # What follows a command may be its literal, which has no tag.
                if source is client and (tagged := re.match(rb"([A-P]{4}\d+) ", data)):
                    command_tag = tagged[1]
                if source is client and self._refused and self._refused in data:
                    target, data = client, command_tag + b" NO [OVERQUOTA] No room\r\n"
                elif source is client and (trap := self._trap) and trap[0] in data:
                    (_, action, after), self._trap = trap, None
                    if not after:
                        return self._spring(action)
                    awaited = command_tag + b" OK"
                elif source is server and awaited and awaited in data:
                    return self._spring(action)
                target.setblocking(True)
                target.sendall(data)
                target.setblocking(False)
        return None

    def _spring(self, action):
        action()
        self.sprung.set()
