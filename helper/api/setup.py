"""Requests that only the person makes, through Settings or the command line, and the supervisor's own."""

from msgspec import UNSET, Struct, UnsetType

from helper.api.frames import Done, Request, Result
from helper.api.reads import AccountRow


class Secret(Struct, frozen=True):
    """Text that stays out of reprs and tracebacks."""

    value: str
    # What an OAuth sign-in left, and no password: never for a mail server's eyes.
    is_grant: bool = False

    def __repr__(self) -> str:
        return "Secret(…)"


class StartSync(Request[Done], frozen=True):
    """Until it gets this, a helper leaves the servers alone."""

    # By account id: passwords that no keyring holds.
    passwords: dict[str, Secret]


class Health(Request[Done], frozen=True):
    pass


class Advice(Struct, frozen=True):
    """What a provider wants of someone who signs in."""

    password_name: str = "Password"
    text: str = ""
    # The provider's own instructions.
    url: str = ""
    needs_oauth: bool = False


class Servers(Result):
    imap: str
    smtp: str
    # Empty if it is the address.
    user: str
    # Ends the sentence "Found in ...".
    source: str
    # Outside the address's domain, on the word of DNS alone. They get a password only if the person agrees.
    doubtful_hosts: list[str]
    advice: Advice


class Discovered(Result):
    servers: Servers | None


class DiscoverServers(Request[Discovered], frozen=True):
    email: str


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
    uses_oauth: bool
    needs_sign_in: bool
    # Nobody has signed in yet, so the person may never have seen its servers.
    awaits_sign_in: bool
    advice: Advice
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
