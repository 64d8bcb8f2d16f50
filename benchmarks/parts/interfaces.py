"""The same reads through every way in."""

import json
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice
from typing import Any

from benchmarks import searches
from benchmarks.client import Bridge, Caller, Client, Http, Rest
from benchmarks.parts.tools import listing, search
from benchmarks.stage import Stage
from benchmarks.tables import BySize, timings_by_size
from benchmarks.timing import Timing, Timings, summary, time_all
from benchmarks.truth import Truth
from bridge.protocol import Json
from tests.support.maho import MAHO, Maho, free_port, is_listening, wait_for

CLIENTS = 20
CALLS_EACH = 20


class Shell:
    """`maho mail`, a whole process for each call."""

    def __init__(self, maho: Maho) -> None:
        self._command = [*MAHO, "mail", "--profile", maho.profile.name]

    def call(self, tool: str, **arguments: Any) -> Json:
        verb = ["search", arguments["query"]] if tool == "mail_search_emails" else ["list"]
        printed = subprocess.check_output([*self._command, *verb, "--json", f"--limit={arguments['limit']}"])
        page: Json = json.loads(printed)
        return page


def measure(stage: Stage) -> Json:
    port, token = _open_http(stage.maho)
    ways: dict[str, Callable[[], Client]] = {
        "the bridge": stage.bridge,
        "HTTP": partial(Http, port, token),
        "REST": partial(Rest, port, token),
    }
    timings: Timings = {}
    for name, connect in ways.items():
        with connect() as client:
            timings |= _reads(client, stage.truth(), name)
    timings |= _reads(Shell(stage.maho), stage.truth(), "`maho mail`")
    timings[f"Search for a word, {CLIENTS} clients at once"] = _together(ways.values(), stage.truth())
    return timings


def report(by_size: BySize) -> str:
    return timings_by_size("Each way in, ms", by_size)


def _open_http(maho: Maho) -> tuple[int, str]:
    """Scripts can change settings only while the profile is closed."""
    port = free_port()
    maho.stop()
    for key, value in (("enabled", "true"), ("port", port), ("rate_per_minute", 100_000)):
        maho.run("config", "set", f"maho.ai.http_{key}", value)
    token = maho.run("token", "create", "--scopes", "mail:read").stdout.strip()
    maho.start()
    wait_for(partial(is_listening, port), "HTTP")
    with Bridge(maho) as bridge:
        bridge.until_synced()
    return port, token


def _reads(client: Caller, truth: Truth, way: str) -> Timings:
    word = searches.queries(truth)["a word"]
    return time_all(
        {
            f"List the newest 20, by {way}": partial(listing, client, truth),
            f"Search for a word, by {way}": partial(search, client, truth, word),
        }
    )


def _together(ways: Iterable[Callable[[], Client]], truth: Truth) -> Timing:
    """Each client calls again as soon as it has an answer. The answers are checked afterwards."""
    word = searches.queries(truth)["a word"]
    with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as threads:
        clients = [stack.enter_context(connect()) for connect in islice(cycle(ways), CLIENTS)]
        plans = [[search(client, truth, word) for _ in range(CALLS_EACH)] for client in clients]
        runs = list(threads.map(lambda calls: [(call, *call.timed()) for call in calls], plans))
    outcomes = [outcome for run in runs for outcome in run]
    for call, answer, _ in outcomes:
        call.check(answer)
    return summary([milliseconds for *_, milliseconds in outcomes])
