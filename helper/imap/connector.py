"""Opens an account's connections, one sign-in at a time, so that a wrong password is tried once."""

from contextlib import closing
from functools import partial
from pathlib import Path

from helper.accounts.account import Account
from helper.accounts.credentials import Credentials
from helper.accounts.refusals import IMAP_REFUSAL, Refusals
from helper.api.setup import Secret
from helper.imap.connection import Connection


class Connector:
    def __init__(self, account: Account, in_memory: Secret | None, directory: Path) -> None:
        self._account = account
        self._credentials = Credentials(account, in_memory, directory, Refusals(1, directory / IMAP_REFUSAL))

    def connect(self) -> closing[Connection]:
        return closing(self._credentials.sign_in(partial(Connection, self._account)))
