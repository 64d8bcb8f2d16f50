"""Scopes. The bridge imports this, so it must load quickly."""

from collections.abc import Iterable
from enum import StrEnum

from helper.api.errors import quoted
from maho.errors import MahoError


class Scope(StrEnum):
    ACCOUNTS_READ = "accounts:read"
    MAIL_READ = "mail:read"
    MAIL_DRAFT = "mail:draft"
    MAIL_SEND = "mail:send"
    MAIL_MODIFY = "mail:modify"
    ACCOUNTS_MANAGE = "accounts:manage"


def scopes_named(names: Iterable[str]) -> frozenset[Scope]:
    scopes = set()
    for name in names:
        if name not in list(Scope):
            raise MahoError(f"There is no scope {quoted(name)}. Choose from {', '.join(Scope)}.")
        scopes.add(Scope(name))
    if Scope.MAIL_SEND in scopes:
        scopes.add(Scope.MAIL_DRAFT)
    return frozenset(scopes)
