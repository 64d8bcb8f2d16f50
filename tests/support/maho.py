"""The installed product, driven from outside: its commands, its processes and an MCP client."""

import itertools
import json
import os
import random
import shlex
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress

import anyio
import psutil
from mcp import Client, StdioServerParameters

from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED, READ_ALLOWED, Settings
from maho.profile.sockets import is_served
from tests.support.disk import traces

PATIENCE_S = 90
MAHO = [sys.executable, "-P", "-m", "maho"]


def wait_for(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


async def eventually(attempt, what="a condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := await attempt()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await anyio.sleep(0.03)
    return value


def _own_ports():
    """Above those that Chromium refuses, below those that the system hands out, and no other worker's."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(10_100 + worker, 32_768, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
    return itertools.cycle(random.sample(ports, len(ports)))


_PORTS = _own_ports()


def free_port():
    """It stays free, for a test to listen on later or to find nobody at."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", next(_PORTS))) as server:
            return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE and process.is_running()
    except psutil.NoSuchProcess:
        return False


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    async def tools(self):
        return {tool.name for tool in (await self.client.list_tools()).tools}

    async def ready(self):
        async def listed():
            return len(await self.tools()) > 1

        await eventually(listed, "the mail tools")

    async def accounts_once(self, holds):
        async def attempt():
            accounts = (await self("mail_list_accounts"))["accounts"]
            return accounts if all(map(holds, accounts)) else None

        await self.ready()
        return await eventually(attempt, "the accounts")

    async def synced(self):
        return await self.accounts_once(lambda account: account["state"] == "ok")

    async def search(self, query, **arguments):
        return (await self("mail_search_emails", query=query, **arguments))["emails"]

    async def every(self, tool, key="emails", **arguments):
        rows, cursor = [], ""
        while cursor is not None:
            page = await self(tool, **arguments, cursor=cursor)
            rows += page[key]
            cursor = page["next_cursor"]
        return rows


class Maho:
    """One profile under MAHO_HOME."""

    def __init__(self, name="default"):
        self.profile = Profile(name)
        self.browser = None
        self._environment = os.environ | {"MAHO_PROFILE": name}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def run(self, *arguments, stdin="", status=0, cwd=None):
        ran = subprocess.run(
            [*MAHO, *map(str, arguments)],
            env=self._environment,
            input=stdin,
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == status, ran.stderr
        assert "Traceback" not in ran.stderr
        return ran

    def open_gates(self):
        self.profile.create()
        settings = Settings(self.profile.settings_file)
        settings.set(MAIL_ENABLED, True)
        settings.set(READ_ALLOWED, True)

    def add(self, mailbox, *extra, url=None, password=None, status=0):
        password_file = self.profile.custom_home.with_name(f"{mailbox.email}.password")
        password_file.write_text(f"{password or mailbox.password}\n")
        return self.run(
            *("account", "add", "--email", mailbox.email, "--imap", url or mailbox.url),
            *("--ca-file", mailbox.ca_file, "--password-command", f"cat {shlex.quote(str(password_file))}"),
            *extra,
            status=status,
        )

    def start(self, *options, **environment):
        self.browser = psutil.Popen(
            [*MAHO, *(options or ["--headless"])], env=self._environment | environment
        )
        wait_for(
            lambda: self.browser.poll() is not None or is_served(self.profile.agent_socket), "the browser"
        )
        assert self.browser.poll() is None

    def stop(self):
        if self.browser:
            with suppress(psutil.NoSuchProcess):
                self.browser.terminate()
            wait_for(lambda: not is_alive(self.browser), "the browser to quit")
            if isinstance(self.browser, psutil.Popen):
                self.browser.wait()
            self.browser = None

    def launched_browser(self):
        """The process that has this profile open, when the test didn't start it directly."""
        lock = str(self.profile.lock_file)
        for process in psutil.process_iter(["open_files"]):
            if any(file.path == lock for file in process.info["open_files"] or ()):
                return process
        return None

    def process_running(self, module):
        for process in self.browser.children(recursive=True):
            with suppress(psutil.Error):
                if module in process.cmdline():
                    return process
        return None

    @asynccontextmanager
    async def agent(self, *options, **client_options):
        # No more than the sparest clients pass.
        environment = {name: self._environment[name] for name in ("MAHO_HOME", "PYTHON_KEYRING_BACKEND")}
        arguments = [*MAHO[1:], "mcp", "--profile", self.profile.name, *options]
        server = StdioServerParameters(command=MAHO[0], args=arguments, env=environment)
        async with Client(server, **client_options) as client:
            yield Agent(client)

    def files_holding(self, text):
        return [name for name, _ in traces(self.profile.custom_home, text.encode())]
