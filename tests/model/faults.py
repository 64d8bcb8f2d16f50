"""Faults that strike at a random packet or command, or after a random moment."""

import threading
from collections import Counter
from contextlib import contextmanager
from functools import partial

# Counted from the start of a connection. A write begins after TLS and signing in.
WRITE_PACKETS = range(10, 34)
SMTP_PACKETS = range(20)
AROUND_THE_FINAL_DOT = range(15, 19)
QUIET_S = 2


class Faults:
    def __init__(self, helper, imap, wire, smtp, other, random, log):
        self.struck = Counter()
        self._helper, self._imap, self._smtp, self._other = helper, imap, smtp, other
        self._wire, self._random, self._log = wire, random, log
        self._sprung = threading.Event()

    def during_sync(self):
        with self._at_packet(self._imap, self._random.randrange(30), self._pick("IMAP")):
            self._sprung.wait(QUIET_S)

    def during_write(self, commands, *, sending=False):
        """`commands` are those with which the write may change the server."""
        chance = self._random.random()
        if chance < 0.1:
            return self._after(self._random.expovariate(1 / 0.02), self._pick(None))
        if sending and self._random.random() < 0.6:
            packets = self._random.choice(self._random.choice([SMTP_PACKETS, AROUND_THE_FINAL_DOT]))
            return self._at_packet(self._smtp, packets, self._pick("SMTP"))
        if chance < 0.6:
            return self._at_command(b" %b " % self._random.choice(commands).encode(), self._pick("IMAP"))
        packets = self._random.choice(WRITE_PACKETS)
        return self._at_packet(self._imap, packets, self._pick("IMAP"), new_links_only=True)

    def interference(self, folders):
        """No fault, but a race: the other client acts between two commands of a write."""

        def interfere():
            self._log("in the middle of that:")
            for _ in range(2):
                self._other.act(near=folders)

        packets = self._random.choice(WRITE_PACKETS)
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

    def _at_packet(self, proxy, packets, action, **options):
        return self._armed(partial(proxy.arm, packets, **options), proxy.disarm, action)

    def _at_command(self, word, action):
        """Before the server gets it or, mostly, once it has done it but not yet said so."""
        arm = partial(self._wire.arm, word, after=self._random.random() < 0.7)
        return self._armed(arm, self._wire.disarm, action)

    @contextmanager
    def _armed(self, arm, disarm, action):
        """The action runs on a relay's thread, and never once the block has ended."""
        acting, ended, errors = threading.Lock(), False, []

        def act():
            with acting:
                try:
                    return not ended and action()
                except Exception as error:
                    errors.append(error)

        self._sprung.clear()
        arm(act)
        try:
            yield
        finally:
            with acting:
                ended = True
            disarm()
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
