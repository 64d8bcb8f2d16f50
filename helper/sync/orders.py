"""What the helper tells an account's sync process, one JSON object a line."""

from msgspec import Struct

from helper.accounts.account import Account
from helper.api.setup import Secret
from helper.imap.server_search import SearchServer


class Assignment(Struct):
    """The first line."""

    account: Account
    password: Secret | None
    # While the disk is full, approved changes go on and downloads wait.
    errands_only: bool
    follows_a_death: bool


class FetchWhole(Struct, tag=True):
    key: int


class DeliverJournal(Struct, tag=True):
    pass


class RefreshFolder(Struct, tag=True):
    folder: int


Errand = FetchWhole | DeliverJournal | RefreshFolder | SearchServer


class Order(Struct):
    """The process writes back `number`, and any answer, once it has run the errand, or failed to."""

    number: int
    errand: Errand
