"""Timing calls, each of which must give a right answer."""

import signal
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from benchmarks.expecting import Failed

_CALLS = 100
# A slow program gets fewer calls: this many at least, and then until the time is up.
_LEAST_CALLS = 3
_ROW_S = 2
_PATIENCE_S = 60

# A `summary`, or {"failed": why}.
Timing = dict[str, Any]
Timings = dict[str, Timing]


class Call(NamedTuple):
    ask: Callable[[], Any]
    # Raises Failed. It isn't timed.
    check: Callable[[Any], object]

    def timed(self) -> tuple[Any, float]:
        started = time.perf_counter()
        answer = self.ask()
        return answer, (time.perf_counter() - started) * 1000

    def milliseconds(self) -> float:
        answer, elapsed = self.timed()
        self.check(answer)
        return elapsed


# Draws a call, which may differ each time.
Question = Callable[[], Call]


def time_all(questions: Mapping[str, Question]) -> Timings:
    return {name: measure(iter(question, None)) for name, question in questions.items()}


def measure(calls: Iterable[Call]) -> Timing:
    """A row's figures, from as many of the calls as there is time for."""
    return measure_all(_in_time(calls))


def measure_all(calls: Iterable[Call]) -> Timing:
    """Their figures, or why there are none. One error or wrong answer voids them."""
    timings = []
    try:
        for call in calls:
            with _patience():
                timings.append(call.milliseconds())
    except Exception as problem:  # An answer of the wrong shape can raise anything in a check.
        print(f"  failed: {problem!r}", file=sys.stderr)
        return {"failed": str(problem)[:200]}
    return summary(timings) if timings else {}


def summary(timings: list[float]) -> Timing:
    tail = statistics.quantiles(timings, n=100, method="inclusive")[-1] if timings[1:] else timings[0]
    return {"median": round(statistics.median(timings), 3), "p99": round(tail, 3), "calls": len(timings)}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return round(time.perf_counter() - started, 2)


@contextmanager
def _patience() -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise Failed(f"no answer in {_PATIENCE_S} s")

    before = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(_PATIENCE_S)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)


def _in_time(calls: Iterable[Call]) -> Iterator[Call]:
    # All are drawn first. Drawing one may look its mail up, which would leave that mail warm for the call.
    drawn = list(islice(calls, _CALLS))
    deadline = time.monotonic() + _ROW_S
    for made, call in enumerate(drawn, 1):
        yield call
        if made >= _LEAST_CALLS and time.monotonic() > deadline:
            return
