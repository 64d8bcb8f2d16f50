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
    # Its token's name, or on the socket what the client calls itself: there, anyone can claim any name.
    label: str = "An unnamed program"
    # None on the socket.
    token_id: str | None = None

    def audience(self, *, may_read: bool) -> Audience:
        return Audience(self.accounts, self.identity, may_read, local_files=self.token_id is None)
