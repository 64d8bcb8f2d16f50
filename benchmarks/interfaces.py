"""The same reads through every way in."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

from benchmarks.client import Bridge, Http, Rest
from tests.support.maho import MAHO, free_port

CLIENTS = 20
PROCESSES = 20


class Interfaces:
    """Make it while the profile is closed."""

    def __init__(self, maho):
        port = free_port()
        for key, value in (("enabled", "true"), ("port", port), ("rate_per_minute", 100_000)):
            maho.run("config", "set", f"maho.ai.http_{key}", value)
        token = maho.run("token", "create", "--scopes", "mail:read").stdout.strip()
        self._connect = {
            "the bridge": Bridge,
            "HTTP": partial(Http, port, token),
            "REST": partial(Rest, port, token),
        }

    def timings(self, searches):
        """{name: milliseconds}"""
        timings = {}
        for name, connect in self._connect.items():
            with closing(connect()) as client:
                timings[f"List the newest 20, by {name}"] = [
                    client.milliseconds("mail_list_emails") for _ in searches
                ]
                timings[f"Search a word, by {name}"] = [
                    client.milliseconds("mail_search_emails", **s) for s in searches
                ]
        timings[f"Search a word, {CLIENTS} clients at once"] = self._together(searches)
        timings["`maho mail search`, the whole process"] = [
            _milliseconds(partial(_run, "mail", "search", search["query"])) for search in searches[:PROCESSES]
        ]
        timings["`maho mcp`, from its start to the tool list"] = [_start_and_list() for _ in range(PROCESSES)]
        return timings

    def _together(self, searches):
        """The ways in take turns. Any error ends the benchmark."""
        ways = list(self._connect.values())
        with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as threads:
            clients = [stack.enter_context(closing(ways[number % len(ways)]())) for number in range(CLIENTS)]
            runs = threads.map(
                lambda c: [c.milliseconds("mail_search_emails", **s) for s in searches], clients
            )
            return [timing for run in runs for timing in run]


def _run(*arguments):
    subprocess.run([*MAHO, *arguments], check=True, capture_output=True)


def _start_and_list():
    with ExitStack() as stack:
        return _milliseconds(lambda: stack.enter_context(closing(Bridge())).request("tools/list"))


def _milliseconds(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000
