"""Bare clients, so that a client library's own time isn't counted."""

import itertools
import json
import subprocess
import time
from http.client import HTTPConnection

from tests.support.maho import MAHO

REVISION = "2025-06-18"


class Client:
    def call(self, tool, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]

    def milliseconds(self, tool, **arguments):
        started = time.perf_counter()
        self.call(tool, **arguments)
        return (time.perf_counter() - started) * 1000


class Bridge(Client):
    def __init__(self):
        self._ids = itertools.count()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([*MAHO, "mcp", "--launch"], stdin=pipe, stdout=pipe)
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion=REVISION, capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def close(self):
        self._process.communicate()

    def request(self, method, **params):
        self._send({"id": next(self._ids), "method": method, "params": params})
        while "id" not in (reply := json.loads(self._process.stdout.readline())):
            pass
        return reply["result"]

    def _send(self, message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()


class Http(Client):
    def __init__(self, port, token):
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": REVISION,
        }

    def close(self):
        self._connection.close()

    def request(self, method, **params):
        return self._post("/api/mcp", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})[
            "result"
        ]

    def _post(self, path, body):
        self._connection.request("POST", path, json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        assert response.status == 200, response.status
        return json.load(response)


class Rest(Http):
    def call(self, tool, **arguments):
        return self._post(f"/api/v1/{tool}", arguments)
