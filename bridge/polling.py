"""When to ask a stateless server for its tools, and whether they have changed. It does no I/O."""

INTERVAL_S = 3
LONGEST_INTERVAL_S = 300
# Retry-After is about the time that the bucket takes to gain one request. Polls get a tenth of those.
SHARE = 10


class Polling:
    def __init__(self) -> None:
        self.interval_s: float = INTERVAL_S
        self._tools: object = None

    def is_news(self, tools: object) -> bool:
        """Takes every list that passes, the client's own too."""
        before, self._tools = self._tools, tools
        return before not in (None, tools)

    def slow_down(self, retry_after_s: int) -> None:
        self.interval_s = min(max(self.interval_s, SHARE * retry_after_s), LONGEST_INTERVAL_S)
