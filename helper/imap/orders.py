"""What the helper tells an account's sync process, one JSON object a line."""

from msgspec import Struct

from helper.accounts.account import Account
from helper.api.setup import Secret


class Assignment(Struct):
    """The first line."""

    account: Account
    password: Secret | None


class FetchWhole(Struct):
    key: int
