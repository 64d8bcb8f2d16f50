"""Requests that only the person makes, through Settings or the command line, and the supervisor's own."""

from msgspec import UNSET, Struct, UnsetType

from helper.api.frames import Done, Request, Result
from helper.api.reads import AccountRow


class Secret(Struct, frozen=True):
    """Text that stays out of reprs and tracebacks."""

    value: str

    def __repr__(self) -> str:
        return "Secret(…)"


class StartSync(Request[Done], frozen=True):
    """Until it gets this, a helper leaves the servers alone."""

    # By account id: passwords that no keyring holds.
    passwords: dict[str, Secret]
    # The demo profile takes none.
    takes_accounts: bool = True


class Health(Request[Done], frozen=True):
    pass


class SignedIn(Result):
    account_id: str
    # No keyring took the password, so it lasts only until Maho quits.
    memory_only: bool


class AddAccount(Request[SignedIn], frozen=True):
    email: str
    imap: str
    smtp: str = ""
    user: str = ""
    name: str = ""
    password: Secret | None = None
    password_command: str = ""
    ca_file: str = ""
    # Sign in first, and add nothing if that fails.
    check: bool = True


class SignIn(Request[SignedIn], frozen=True):
    """Tests a new password, or with none the account's own, and starts its sync afresh."""

    account_id: str
    password: Secret | None = None
    # Replaces the account's, if the test passes.
    ca_file: str = ""


class EditAccount(Request[Done], frozen=True):
    """Changes the fields that are given."""

    account_id: str
    hidden: bool | UnsetType = UNSET
    display_name: str | UnsetType = UNSET
    signature: str | UnsetType = UNSET
    aliases: tuple[str, ...] | UnsetType = UNSET
    smtp: str | UnsetType = UNSET


class RemoveAccount(Request[Done], frozen=True):
    # An id, an address or a name.
    account: str
    # Even if work that the server hasn't got is lost with it.
    force: bool = False


class Imported(Result):
    account_id: str
    name: str
    added: int
    already_there: int
    skipped: list[str]


class ImportMail(Request[Imported], frozen=True):
    path: str
    name: str = ""
    # The owner's address. Default: what the mail itself suggests.
    email: str = ""


class AccountDetails(Struct):
    row: AccountRow
    # Empty for imported mail.
    imap: str
    smtp: str
    uses_password_command: bool
    needs_sign_in: bool
    to_download: int
    # From agents.
    hidden: bool
    display_name: str
    signature: str
    aliases: tuple[str, ...]
    # Changes and drafts that the server hasn't been told of yet.
    unsent: int


class AccountList(Result):
    accounts: list[AccountDetails]


class DescribeAccounts(Request[AccountList], frozen=True):
    pass
