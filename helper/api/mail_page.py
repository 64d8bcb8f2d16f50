"""Requests that only the person's own windows make. No agent tool leads to them."""

from helper.api.frames import Request, Result


class Revision(Result):
    number: int


class AwaitChange(Request[Revision], frozen=True):
    """Answers once any account, mail, queued change or send is not as it was at revision `since`."""

    # Default: answer at once.
    since: int = 0
