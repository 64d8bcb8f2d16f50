"""Bare clients, so that a client library's own time isn't counted."""

import itertools
import json
import subprocess
from abc import ABC, abstractmethod
from http.client import HTTPConnection

from tests.support.maho import MAHO, wait_for

REVISION = "2025-06-18"


class Failed(Exception):
    """An error, or an answer that isn't right."""


def expect(holds, problem):
    if not holds:
        raise Failed(problem)


class Client(ABC):
    @abstractmethod
    def request(self, method, **params): ...

    @abstractmethod
    def close(self): ...

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def result(self, tool, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        expect(not result.get("isError"), result["content"][:1])
        return result

    def call(self, tool, **arguments):
        return self.result(tool, **arguments)["structuredContent"]

    def account(self):
        return self.call("mail_list_accounts")["accounts"][0]


class Stdio(Client):
    def __init__(self, command, **options):
        self._ids = itertools.count()
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion=REVISION, capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def close(self):
        with self._process:
            self._process.kill()

    def request(self, method, **params):
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": params})
        for line in self._replies:
            if (reply := json.loads(line)).get("id") == number:
                return _result(reply)
        raise Failed("the server exited")

    def _send(self, message):
        self._requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._requests.flush()


class Bridge(Stdio):
    def __init__(self, profile_name="default"):
        super().__init__([*MAHO, "mcp", "--launch", "--profile", profile_name])


def wait_until_synced(profile):
    with Bridge(profile.name) as bridge:
        wait_for(lambda: bridge.account()["state"] == "ok", "sync")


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
        return _result(
            self._post("/api/mcp", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )

    def _post(self, path, body):
        self._connection.request("POST", path, json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        expect(response.status == 200, f"HTTP {response.status}")
        return json.load(response)


class Rest(Http):
    def call(self, tool, **arguments):
        return self._post(f"/api/v1/{tool}", arguments)


def _result(reply):
    expect("result" in reply, reply.get("error"))
    return reply["result"]
