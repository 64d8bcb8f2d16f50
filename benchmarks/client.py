"""Bare clients, so that a client library's own time isn't counted."""

import itertools
import json
import subprocess
from abc import ABC, abstractmethod
from http.client import HTTPConnection
from typing import Any, Protocol, Self

from benchmarks.expecting import Failed, expect, until
from bridge.protocol import Json, member
from tests.support.maho import MAHO, Maho

REVISION = "2025-06-18"


class Caller(Protocol):
    def call(self, tool: str, **arguments: Any) -> Json: ...


class Client(ABC):
    @abstractmethod
    def request(self, method: str, **params: Any) -> Json: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def result(self, tool: str, **arguments: Any) -> Json:
        result = self.request("tools/call", name=tool, arguments=arguments)
        expect(not result.get("isError"), result["content"][:1])
        return result

    def call(self, tool: str, **arguments: Any) -> Json:
        fields: Json = self.result(tool, **arguments)["structuredContent"]
        return fields

    def account(self) -> Json:
        account: Json = self.call("mail_list_accounts")["accounts"][0]
        return account


class Stdio(Client):
    def __init__(self, command: list[str], **options: Any) -> None:
        self._ids = itertools.count()
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion=REVISION, capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def request(self, method: str, **params: Any) -> Json:
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": params})
        for line in self._replies:
            if (reply := json.loads(line)).get("id") == number:
                return _result(reply)
        raise Failed("the server exited")

    def _send(self, message: Json) -> None:
        self._requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._requests.flush()


class Bridge(Stdio):
    def __init__(self, maho: Maho) -> None:
        super().__init__([*MAHO, "mcp", "--launch", "--profile", maho.profile.name])

    def until_synced(self, every_s: float = 0.01) -> float:
        return until(lambda: self.account()["state"] == "ok", every_s)


class Http(Client):
    def __init__(self, port: int, token: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": REVISION,
        }

    def close(self) -> None:
        self._connection.close()

    def request(self, method: str, **params: Any) -> Json:
        return _result(
            self._post("/api/mcp", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )

    def _post(self, path: str, body: Json) -> Json:
        self._connection.request("POST", path, json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        expect(response.status == 200, f"HTTP {response.status}")
        reply: Json = json.load(response)
        return reply


class Rest(Http):
    def call(self, tool: str, **arguments: Any) -> Json:
        return self._post(f"/api/v1/{tool}", arguments)


def _result(reply: Json) -> Json:
    expect("result" in reply, reply.get("error"))
    return member(reply, "result")
