"""What the helper holds in memory for signing its accounts in."""

from contextlib import suppress

from helper.accounts.account import Account
from helper.accounts.credentials import Credentials
from helper.accounts.refusals import IMAP_REFUSAL, Refusals
from helper.api.limits import LIMITS
from helper.api.setup import Secret
from helper.store.copy import Copy


class SignIns:
    def __init__(self) -> None:
        # By account id: those that no keyring holds.
        self.passwords: dict[str, Secret] = {}
        self._smtp: dict[str, Credentials] = {}

    def keep(self, account: Account, password: Secret | None) -> None:
        if password:
            self.passwords[account.id] = password
        else:
            self.passwords.pop(account.id, None)

    def for_smtp(self, copy: Copy) -> Credentials:
        """Kept between sends, with its token and its count of refusals."""
        account, refusals = copy.account, Refusals(LIMITS.smtp_refusals)
        fresh = Credentials(account, self.passwords.get(account.id), copy.directory, refusals)
        return self._smtp.setdefault(account.id, fresh)

    def forget_refusals(self, copy: Copy) -> None:
        """The next send, and the next sync process, try the account's secret afresh."""
        self._smtp.pop(copy.account.id, None)
        with suppress(OSError):
            (copy.directory / IMAP_REFUSAL).unlink()

    def forget(self, account: Account) -> None:
        self.passwords.pop(account.id, None)
        self._smtp.pop(account.id, None)
