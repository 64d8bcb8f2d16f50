"""Faults that strike at a random packet, or after a random moment."""

import threading
from collections import Counter
from contextlib import contextmanager
from functools import partial

# Packets that TLS and signing in take, and that the longest write takes after them.
SIGN_IN_PACKETS = 10
WRITE_PACKETS = 24
SMTP_PACKETS = 20
QUIET_S = 2


class Faults:
    def __init__(self, helper, imap, smtp, other, random, log):
        self.struck = Counter()
        self._helper, self._imap, self._smtp, self._other = helper, imap, smtp, other
        self._random, self._log = random, log
        self._sprung = threading.Event()

    def during_sync(self):
        with self._at_packet(self._imap, self._random.randrange(30), self._pick("IMAP")):
            self._sprung.wait(QUIET_S)

    def during_write(self, *, sending=False):
        chance = self._random.random()
        if chance < 0.1:
            return self._after(self._random.expovariate(1 / 0.02), self._pick(None))
        if sending and chance < 0.6:
            return self._at_packet(self._smtp, self._random.randrange(SMTP_PACKETS), self._pick("SMTP"))
        packets = SIGN_IN_PACKETS + self._random.randrange(WRITE_PACKETS)
        return self._at_packet(self._imap, packets, self._pick("IMAP"), new_links_only=True)

    def interference(self, folders):
        """No fault, but a race: the other client acts between two commands of a write."""

        def interfere():
            self._log("in the middle of that:")
            for _ in range(2):
                self._other.act(near=folders)

        packets = SIGN_IN_PACKETS + self._random.randrange(WRITE_PACKETS)
        return self._at_packet(self._imap, packets, interfere, new_links_only=True)

    def kill_helper(self):
        self._helper.kill()
        self._note("helper killed")

    def _kill_sync(self):
        if self._helper.kill_sync():
            self._note("sync killed")

    def _cut(self, protocol):
        self._note(f"{protocol} cut")
        return True

    def _pick(self, protocol):
        faults = [self.kill_helper, self._kill_sync, partial(self._cut, protocol)]
        return self._random.choices(faults, [1, 1, 5 if protocol else 0])[0]

    def _note(self, kind):
        self.struck[kind] += 1
        self._log(f"FAULT: {kind}")
        self._sprung.set()

    @contextmanager
    def _at_packet(self, proxy, packets, action, **options):
        self._sprung.clear()
        errors = []

        def act():
            try:
                return action()
            except Exception as error:
                errors.append(error)

        proxy.arm(packets, act, **options)
        try:
            yield
        finally:
            proxy.disarm()
            self._helper.start()
            if errors:
                raise errors[0]

    @contextmanager
    def _after(self, seconds, action):
        timer = threading.Timer(seconds, action)
        timer.start()
        try:
            yield
        finally:
            timer.join()
            self._helper.start()
