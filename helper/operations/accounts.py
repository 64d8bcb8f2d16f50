"""Setting accounts up, and taking them away."""

from contextlib import closing
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from helper.accounts import passwords
from helper.accounts.account import Account, Server, checked_email
from helper.accounts.tls import tls_context
from helper.api.errors import MailError, quoted
from helper.api.files import full_path
from helper.api.frames import Done
from helper.api.setup import (
    AccountDetails,
    AccountList,
    AddAccount,
    DescribeAccounts,
    EditAccount,
    Health,
    RemoveAccount,
    Secret,
    SignedIn,
    SignIn,
    StartSync,
)
from helper.imap.connection import Connection
from helper.operations.context import Cancelled, Context
from helper.store import journal
from helper.store.copy import Copy
from helper.store.outbox import has_unsent


def start_sync(context: Context, request: StartSync) -> Done:
    context.mailroom.takes_accounts = request.takes_accounts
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
                    hidden=view.account.hidden,
                    display_name=view.account.display_name,
                    signature=view.account.signature,
                    aliases=view.account.aliases,
                    unsent=unsent(context.copy(view.account.id)),
                )
                for view in views
            ]
        )


def add_account(context: Context, request: AddAccount) -> SignedIn:
    account = described(context, request)
    refuse_twin(context, account)
    tls_context(account)  # A bad CA file is refused even where the server isn't tried.
    password = _typed(account, request.password)
    if request.check:
        if not (password or account.password_command):
            raise MailError("Give a password, or a command that prints it.")
        _test(context, account, password)
    with context.mailroom.reorganising:
        refuse_twin(context, account)
        copy = context.mailroom.create(account)
    return _start(context, copy, password)


def described(context: Context, request: AddAccount) -> Account:
    if not context.mailroom.takes_accounts:
        raise MailError("The demo profile holds made-up mail alone. Use another profile for a real account.")
    email = checked_email(request.email)
    if not request.imap.strip():
        raise MailError(
            "Give the IMAP server, such as imaps://imap.example.com. The provider's help names it."
        )
    return Account(
        name=request.name.strip() or email,
        email=email,
        imap=Server.parse(request.imap, "imap"),
        smtp=_smtp(request.smtp),
        user=request.user.strip() or email,
        password_command=request.password_command.strip(),
        ca_file=_full_path(request.ca_file),
    )


def sign_in(context: Context, request: SignIn) -> SignedIn:
    account = context.copy(request.account_id).account
    if not account.imap:
        raise MailError(f"{quoted(account.name)} is imported mail, with no server to sign in to.")
    ca_file = _full_path(request.ca_file) or account.ca_file
    password = _typed(account, request.password)
    _test(
        context, replace(account, ca_file=ca_file), password or context.mailroom.password_in_memory(account)
    )
    return _start(context, _edit(context, account.id, ca_file=ca_file), password)


def edit_account(context: Context, request: EditAccount) -> Done:
    changes = {name: value for name, value in asdict(request).items() if value is not UNSET}
    if request.aliases:
        changes["aliases"] = tuple(map(checked_email, request.aliases))
    if request.smtp is not UNSET:
        changes["smtp"] = _smtp(request.smtp)
    if request.display_name and len(request.display_name.splitlines()) > 1:
        raise MailError("A display name is one line.")
    _edit(context, **changes)
    return Done()


def unsent(copy: Copy) -> int:
    return len(journal.pending(copy.work)) + has_unsent(copy.work)


def refuse_unsent_work(copy: Copy) -> None:
    if unsent(copy):
        raise MailError(
            "The account has changes or drafts that its server hasn't got. Let Maho reach it first, or"
            " drop them with `maho account remove --force` or in Settings."
        )


def _edit(context: Context, account_id: str, **changes: Any) -> Copy:
    with context.mailroom.reorganising:
        return context.mailroom.save(replace(context.copy(account_id).account, **changes))


def _smtp(text: str) -> Server | None:
    return Server.parse(text, "smtp") if text.strip() else None


def _full_path(text: str) -> str:
    return str(full_path(text)) if text else ""


def remove_account(context: Context, request: RemoveAccount) -> Done:
    copy = context.copy(request.account or " ")
    if not request.force:
        refuse_unsent_work(copy)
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


def _start(context: Context, copy: Copy, new_password: Secret | None) -> SignedIn:
    account = copy.account
    if new_password:
        context.mailroom.keep_in_memory(
            account, None if passwords.remember(account, new_password) else new_password
        )
    context.mailroom.restart_sync(copy)
    return SignedIn(account.id, memory_only=context.mailroom.password_in_memory(account) is not None)


def refuse_twin(context: Context, account: Account) -> None:
    for other in (copy.account for copy in context.mailroom.copies.values()):
        if other.imap and other.email.lower() == account.email.lower():
            raise MailError(f"{account.email} is already an account here. Remove it first to set it up anew.")
