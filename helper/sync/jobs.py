"""Deep searches under way, and those that ended within the last minute."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from secrets import token_hex

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.imap.server_search import Findings


@dataclass
class Job:
    account_ids: Collection[str]
    id: str = field(default_factory=lambda: f"j{token_hex(6)}")
    # By the wall clock, which the sync processes share.
    deadline: float = field(default_factory=lambda: time.time() + LIMITS.deep_search_s)
    findings: dict[str, Findings] = field(default_factory=dict)
    _answered: float | None = None

    def record(self, account_id: str, findings: Findings) -> None:
        self.findings[account_id] = findings
        if len(self.findings) == len(self.account_ids):
            self._answered = time.time()

    @property
    def end(self) -> float:
        """When it ended, or must."""
        return min(self._answered or self.deadline, self.deadline)

    @property
    def running(self) -> bool:
        return self._answered is None and time.time() < self.deadline


class Jobs:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: dict[tuple[str, bytes], Job] = {}
        # The Mail page's latest, which lasts for as long as its results may be on screen.
        self.shown: Job | None = None

    def join(
        self, caller: str, digest: bytes, account_ids: Collection[str], start: Callable[[Job], None]
    ) -> Job:
        """The caller's job for the search with this digest, which is started if there is none."""
        with self._lock:
            stale = time.time() - LIMITS.deep_cache_s
            self._jobs = {key: job for key, job in self._jobs.items() if job.end > stale}
            if job := self._jobs.get((caller, digest)):
                return job
            running = sum(job.running for (owner, _), job in self._jobs.items() if owner == caller)
            if running >= LIMITS.deep_searches_per_caller:
                raise MailError(f"{running} deep searches are running already. Wait for one to end.")
            job = self._jobs[caller, digest] = Job(account_ids)
        start(job)
        return job
