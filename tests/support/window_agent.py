"""An MCP client on the real socket, for tests that keep the window running while they wait."""

import itertools
import json
import select

from maho.profile.sockets import connect


class WindowAgent:
    def __init__(self, browser, name="Claude Code"):
        self._browser = browser
        self._socket = connect(browser.profile.agent_socket)
        self._ids = itertools.count(1)
        self._unread = b""
        self._replies = {}
        client = {"name": name, "version": "1"}
        self.reply(
            self._request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        )
        self._send(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._socket.close()

    def call(self, tool, **arguments):
        return self.reply(self.begin(tool, **arguments))

    def begin(self, tool, **arguments):
        return self._request("tools/call", name=tool, arguments=arguments)

    def reply(self, number):
        """The result, or a denial's reason."""
        reply = self._browser.wait(lambda: self._receive().get(number))
        return reply["error"]["message"] if "error" in reply else reply["result"].get("structuredContent")

    def _request(self, method, **params):
        self._send(id=(number := next(self._ids)), method=method, params=params)
        return number

    def _send(self, **message):
        self._socket.sendall(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def _receive(self):
        while select.select([self._socket], [], [], 0)[0] and (data := self._socket.recv(1 << 20)):
            *lines, self._unread = (self._unread + data).split(b"\n")
            self._replies |= {message.get("id"): message for message in map(json.loads, lines)}
        return self._replies
