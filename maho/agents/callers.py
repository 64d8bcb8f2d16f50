"""Who is asking, and how far they may reach."""

from dataclasses import dataclass, field

from helper.api.frames import Audience
from maho.agents.scopes import Scope


@dataclass(frozen=True)
class Caller:
    scopes: frozenset[Scope] = frozenset(Scope)
    audience: Audience = field(default_factory=Audience)
