"""Divides the pauses of the sync code: between passes and polls, and before retries. Time-outs stay."""

import queue
import sys
import threading
import time

SPEED = 40
PACKAGES = ("helper.sync.", "helper.imap.", "helper.changes.")

_sleep, _wait = time.sleep, threading.Event.wait


def _shortened(seconds):
    caller = sys._getframe(2).f_globals.get("__name__", "")
    return seconds / SPEED if seconds and caller.startswith(PACKAGES) else seconds


class _SimpleQueue(queue.SimpleQueue):
    def get(self, block=True, timeout=None):
        return super().get(block, _shortened(timeout))


time.sleep = lambda seconds: _sleep(_shortened(seconds))
threading.Event.wait = lambda event, timeout=None: _wait(event, _shortened(timeout))
queue.SimpleQueue = _SimpleQueue
