"""What crosses the pipes between the browser and the helper: one JSON object a line."""

from functools import cache
from typing import Any, Generic, TypeVar, cast, get_args

from msgspec import Raw, Struct

R_co = TypeVar("R_co", bound=Struct, covariant=True)


class Request(Struct, Generic[R_co], frozen=True, forbid_unknown_fields=True):
    """Something that the helper can be asked. The type argument is what it answers."""


@cache
def result_type(request_type: type[Request[Any]]) -> type[Struct]:
    return cast(type[Struct], get_args(cast(Any, request_type).__orig_bases__[0])[0])


class Result(Struct, omit_defaults=True, kw_only=True):
    """Fields that hold their default are left out, which spares an agent's tokens."""


class Done(Result):
    pass


class Audience(Struct, frozen=True):
    """Who a call is for. Accounts outside an audience don't exist for it."""

    # Ids, addresses or names. None is every account.
    accounts: tuple[str, ...] | None = None
    # Tells one agent from another, for whose draft is whose. Empty for the person.
    agent: str = ""
    # Whether a write's errors may say anything of the mail, and its drafts may be others'.
    may_read: bool = True
    # Whether it may attach files from this machine.
    local_files: bool = True


PERSON = Audience()


class Call(Struct, tag=True):
    id: int
    operation: str
    request: Raw
    audience: Audience


class Cancel(Struct, tag=True):
    id: int


class Reply(Struct, tag=True):
    id: int
    result: Raw


class Failure(Struct, tag=True):
    id: int
    message: str


class Progress(Struct, tag=True):
    id: int
    done: int
    total: int


ToHelper = Call | Cancel
FromHelper = Reply | Failure | Progress
