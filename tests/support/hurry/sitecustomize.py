"""Divides the pauses of the sync code: between passes and polls, in IDLE, and before retries.

The network's time-out and the wait for a launch stay, unless TEST_NETWORK_TIMEOUT_S or TEST_LAUNCH_WAIT_S
gives another.
"""

import os
import queue
import select
import sys
import threading
import time

SPEED = 40
PACKAGES = ("helper.sync.", "helper.imap.", "helper.changes.", "helper.children.")

_sleep, _wait, _select = time.sleep, threading.Event.wait, select.select


def _shortened(seconds):
    caller = sys._getframe(2).f_globals.get("__name__", "")
    return seconds / SPEED if seconds and caller.startswith(PACKAGES) else seconds


class _SimpleQueue(queue.SimpleQueue):
    def get(self, block=True, timeout=None):
        return super().get(block, _shortened(timeout))


time.sleep = lambda seconds: _sleep(_shortened(seconds))
threading.Event.wait = lambda event, timeout=None: _wait(event, _shortened(timeout))
queue.SimpleQueue = _SimpleQueue
select.select = lambda read, write, error, timeout=None: _select(read, write, error, _shortened(timeout))

if timeout_s := os.environ.get("TEST_NETWORK_TIMEOUT_S"):
    from helper.api import limits

    limits.LIMITS = limits.LIMITS._replace(network_timeout_s=int(timeout_s))

if wait_s := os.environ.get("TEST_LAUNCH_WAIT_S"):
    from maho.agents import preamble

    preamble.LAUNCH_WAIT_S = int(wait_s)
