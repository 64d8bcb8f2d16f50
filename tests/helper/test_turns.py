import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue

from hypothesis import given
from hypothesis import strategies as st

from helper.turns import Turns
from tests.support.maho import PATIENCE_S, wait_for


@contextmanager
def serving(job_of, workers=3):
    """Gives the pipe's writing end, and the thread that serves the other."""
    reading, writing = os.pipe()
    with open(reading, "rb"), ThreadPoolExecutor(workers) as pool:  # noqa: PTH123
        server = threading.Thread(target=Turns(reading, job_of, pool).run)
        server.start()
        with open(writing, "wb", buffering=0) as pipe:  # noqa: PTH123
            yield pipe, server
        server.join()


@given(st.lists(st.sampled_from([b"a", b"\n", b"bc\nd", b"\n\ne\n", b"f" * 70_000]), max_size=12))
def test_each_whole_line_is_met_in_order_and_its_job_done_once(pieces):
    met, done = [], []

    def job_of(line):
        met.append(line)
        return partial(done.append, line) if line else None

    *lines, _ = b"".join(pieces).split(b"\n")
    with serving(job_of) as (pipe, _):
        for piece in pieces:
            pipe.write(piece)
        wait_for(lambda: len(done) >= len(list(filter(None, lines))))
    assert met == lines
    assert sorted(done) == sorted(filter(None, lines))


def test_slow_jobs_hold_up_neither_other_lines_nor_the_end():
    met, begun, release = SimpleQueue(), SimpleQueue(), threading.Event()

    def job(line):
        begun.put(line)
        if line == b"slow":
            release.wait()

    def job_of(line):
        met.put(line)
        return partial(job, line) if line != b"cancel" else None

    with serving(job_of, workers=2) as (pipe, server):
        try:
            for line in (b"quick", b"slow", b"quick", b"quick", b"slow"):
                pipe.write(line + b"\n")
                assert met.get(timeout=PATIENCE_S) == begun.get(timeout=PATIENCE_S) == line
            # Every worker is taken now.
            pipe.write(b"cancel\n")
            assert met.get(timeout=PATIENCE_S) == b"cancel"
            pipe.close()
            server.join(PATIENCE_S)
            assert not server.is_alive()
        finally:
            release.set()
