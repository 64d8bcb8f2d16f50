"""python -m benchmarks [PART ...]. See docs/performance.md."""

import argparse
import sys
import tempfile
import time
import traceback
from typing import Any

from benchmarks import machine, results
from benchmarks.parts import LEAST_MESSAGES, PARTS
from benchmarks.stage import Stage, isolate
from tests.support.dovecot import Dovecot

# It needs 13 GB of disk.
_ONLY_WHEN_NAMED = {"huge"}


def main() -> None:
    options = _options()
    kept = {} if options.trial else results.load()
    run = {"machine": machine.describe(), "seed": options.seed}
    measured: dict[str, Any] = {}
    faults = []
    for size in sorted({size for name in options.parts for size in PARTS[name].sizes(options)}):
        with (
            tempfile.TemporaryDirectory() as home,
            Dovecot() as dovecot,
            Stage(dovecot, size, options.seed) as stage,
        ):
            isolate(home)
            for name in options.parts:
                if size not in PARTS[name].sizes(options):
                    continue
                started = time.monotonic()
                try:
                    result = PARTS[name].module.measure(stage)
                except Exception:
                    # The other parts are worth their minutes all the same.
                    traceback.print_exc()
                    faults.append(f"{name} at {size:,}")
                    continue
                print(f"{name} at {size:,}: {time.monotonic() - started:.0f} s", file=sys.stderr)
                measured.setdefault(name, run | {"sizes": {}})["sizes"][size] = result
                if not options.trial:
                    results.publish(kept | measured)
    print(*results.sections(measured).values(), sep="\n\n")
    sys.exit(f"Not measured: {', '.join(faults)}" if faults else 0)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}. Default: all but huge")
    parser.add_argument("--sizes", type=_sizes, default="10000,100000", help="messages. Default: %(default)s")
    parser.add_argument("--huge", type=int, default=1_000_000, help="messages for the huge part")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="picks the words and mails")
    parser.add_argument("--trial", action="store_true", help="print the tables, and leave the docs alone")
    options = parser.parse_args()
    named = set(options.parts) or PARTS.keys() - _ONLY_WHEN_NAMED
    if unknown := named - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    options.parts = [name for name in PARTS if name in named]
    return options


def _sizes(text: str) -> list[int]:
    sizes = [int(size) for size in text.split(",")]
    if min(sizes) < LEAST_MESSAGES:
        raise argparse.ArgumentTypeError(f"the least is {LEAST_MESSAGES}")
    return sizes


main()
