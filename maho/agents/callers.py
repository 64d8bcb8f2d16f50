"""Who is asking, and how far they may reach."""

from dataclasses import dataclass

from helper.api.frames import Audience
from maho.agents.scopes import Scope


@dataclass(frozen=True)
class Caller:
    # The same for all of one client's calls.
    identity: str
    scopes: frozenset[Scope]
    # None is every account that isn't hidden.
    accounts: tuple[str, ...] | None = None
    # What the client calls itself. Anyone can claim any name.
    label: str = "An unnamed program"

    def audience(self, *, may_read: bool) -> Audience:
        return Audience(self.accounts, self.identity, may_read)
