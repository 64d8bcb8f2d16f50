"""Setting accounts up, and taking them away."""

from contextlib import closing
from pathlib import Path

from helper.accounts import passwords
from helper.accounts.account import Account, Server, checked_email
from helper.api.errors import MailError, quoted
from helper.api.frames import Done
from helper.api.setup import (
    AccountDetails,
    AccountList,
    AddAccount,
    DescribeAccounts,
    Health,
    RemoveAccount,
    Secret,
    SignedIn,
    SignIn,
    StartSync,
)
from helper.imap.connection import Connection
from helper.operations.context import Cancelled, Context


def start_sync(context: Context, request: StartSync) -> Done:
    context.mailroom.start_sync(request.passwords)
    return Done()


def health(_context: Context, _request: Health) -> Done:
    return Done()


def describe_accounts(context: Context, _: DescribeAccounts) -> AccountList:
    with context.views(context.copies()) as views:
        return AccountList(
            [
                AccountDetails(
                    row=view.account_row(),
                    imap=str(view.account.imap or ""),
                    smtp=str(view.account.smtp or ""),
                    uses_password_command=bool(view.account.password_command),
                    needs_sign_in=bool(view.sync.needs_sign_in),
                    to_download=view.to_download,
                )
                for view in views
            ]
        )


def add_account(context: Context, request: AddAccount) -> SignedIn:
    email = checked_email(request.email)
    if not request.imap.strip():
        raise MailError(
            "Give the IMAP server, such as imaps://imap.example.com. Your provider's help names it."
        )
    account = context.mailroom.new_account(
        name=request.name.strip() or email,
        email=email,
        imap=Server.parse(request.imap, "imap"),
        smtp=Server.parse(request.smtp, "smtp") if request.smtp.strip() else None,
        user=request.user.strip() or email,
        password_command=request.password_command.strip(),
        ca_file=str(Path(request.ca_file).expanduser().absolute()) if request.ca_file else "",
    )
    _refuse_twin(context, account)
    password = _typed(account, request.password)
    if request.check:
        if not (password or account.password_command):
            raise MailError("Give a password, or a command that prints it.")
        _test(context, account, password)
    with context.mailroom.reorganising:
        _refuse_twin(context, account)
        context.mailroom.save(account)
    return _start(context, account, password)


def sign_in(context: Context, request: SignIn) -> SignedIn:
    account = context.copy(request.account_id).account
    if not account.imap:
        raise MailError(f"{quoted(account.name)} is imported mail, with no server to sign in to.")
    password = _typed(account, request.password)
    _test(context, account, password or context.mailroom.password_in_memory(account))
    return _start(context, account, password)


def remove_account(context: Context, request: RemoveAccount) -> Done:
    copy = context.copy(request.account or " ")
    context.mailroom.remove(copy)
    if copy.account.imap and not copy.account.password_command:
        passwords.forget(copy.account)
    return Done()


def _typed(account: Account, password: Secret | None) -> Secret | None:
    return password if password and password.value and not account.password_command else None


def _test(context: Context, account: Account, password: Secret | None) -> None:
    with closing(Connection(account, passwords.password_for(account, password))):
        if context.cancelled:
            raise Cancelled


def _start(context: Context, account: Account, new_password: Secret | None) -> SignedIn:
    if new_password:
        context.mailroom.keep_in_memory(
            account, None if passwords.remember(account, new_password) else new_password
        )
    context.mailroom.restart_sync(context.copy(account.id))
    return SignedIn(account.id, memory_only=context.mailroom.password_in_memory(account) is not None)


def _refuse_twin(context: Context, account: Account) -> None:
    for other in (copy.account for copy in context.copies()):
        if other.imap and other.addresses & account.addresses:
            raise MailError(f"{account.email} is already an account here. Remove it first to set it up anew.")
