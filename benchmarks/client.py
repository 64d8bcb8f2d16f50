"""A bare JSON-RPC client on the real bridge, so that a client library's own time isn't counted."""

import itertools
import json
import subprocess
import time

from tests.support.maho import MAHO


class Bridge:
    def __init__(self):
        self._ids = itertools.count()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([*MAHO, "mcp", "--launch"], stdin=pipe, stdout=pipe)
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def close(self):
        self._process.communicate()

    def request(self, method, **params):
        self._send({"id": next(self._ids), "method": method, "params": params})
        while "id" not in (reply := json.loads(self._process.stdout.readline())):
            pass
        return reply["result"]

    def call(self, tool, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]

    def milliseconds(self, tool, **arguments):
        started = time.perf_counter()
        self.call(tool, **arguments)
        return (time.perf_counter() - started) * 1000

    def _send(self, message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
