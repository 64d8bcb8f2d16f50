"""The same reads through every way in."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice

from benchmarks import searches
from benchmarks.client import Http, Rest, wait_until_synced
from benchmarks.parts.tools import listing, search, time_all
from benchmarks.tables import timings_by_size
from benchmarks.timing import summary
from tests.support.maho import MAHO, free_port, is_listening, wait_for

CLIENTS = 20
CALLS_EACH = 20


class Shell:
    """`maho mail`, a whole process for each call."""

    def __init__(self, maho):
        self._command = [*MAHO, "mail", "--profile", maho.profile.name]

    def call(self, tool, limit, query=None, **_):
        verb = ["search", query] if tool == "mail_search_emails" else ["list"]
        return json.loads(subprocess.check_output([*self._command, *verb, "--json", f"--limit={limit}"]))


def measure(stage):
    port, token = _open_http(stage.maho)
    ways = {
        "the bridge": stage.bridge,
        "HTTP": partial(Http, port, token),
        "REST": partial(Rest, port, token),
    }
    timings = {}
    for name, connect in ways.items():
        with connect() as client:
            timings |= _reads(client, stage.truth(), name)
    timings |= _reads(Shell(stage.maho), stage.truth(), "`maho mail`")
    timings[f"Search for a word, {CLIENTS} clients at once"] = _together(ways.values(), stage.truth())
    return timings


def report(by_size):
    return timings_by_size("Each way in, ms", by_size)


def _open_http(maho):
    """Scripts can change settings only while the profile is closed."""
    port = free_port()
    maho.stop()
    for key, value in (("enabled", "true"), ("port", port), ("rate_per_minute", 100_000)):
        maho.run("config", "set", f"maho.ai.http_{key}", value)
    token = maho.run("token", "create", "--scopes", "mail:read").stdout.strip()
    maho.start()
    wait_for(partial(is_listening, port), "HTTP")
    wait_until_synced(maho.profile)
    return port, token


def _reads(client, truth, way):
    word = searches.queries(truth)["a word"]
    return time_all(
        {
            f"List the newest 20, by {way}": partial(listing, client, truth),
            f"Search for a word, by {way}": partial(search, client, truth, word),
        }
    )


def _together(ways, truth):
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
