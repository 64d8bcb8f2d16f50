"""python -m tests.model [--faults N] [--seed S]: many runs of the model test, on both servers in turn."""

import argparse
import itertools
import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.model.run import run
from tests.support.dovecot import SERVERS
from tests.support.hurry import hurry

FAULTS_A_RUN = 50


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.model")
    parser.add_argument("--faults", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=int(time.time()), help="of the first run")
    parser.add_argument("--server", choices=SERVERS, help="default: each in turn")
    parser.add_argument("--jobs", type=int, default=2 * os.cpu_count(), help="runs at a time")
    options = parser.parse_args()

    shares = [min(FAULTS_A_RUN, left) for left in range(options.faults, 0, -FAULTS_A_RUN)]
    servers = itertools.cycle([options.server] if options.server else SERVERS)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(options.jobs) as threads:
        hurry()
        os.environ.update(MAHO_HOME=home, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        results = list(threads.map(reported_run, itertools.count(options.seed), servers, shares))
    struck, failures = sum(filter(None, results), Counter()), results.count(None)
    print(f"{struck.total()} faults survived in {time.monotonic() - started:.0f} s: {dict(struck)}")
    sys.exit(f"{failures} of {len(results)} runs failed." if failures else 0)


def reported_run(seed, server, faults):
    try:
        struck = run(seed, server, faults)
    except AssertionError:
        print(traceback.format_exc(), flush=True)
        return None
    print(f"Seed {seed} passed on the {server} server, with {struck.total()} faults.", flush=True)
    return struck


main()
