"""Setting accounts up."""

from functools import partial
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from helper.accounts import passwords
from helper.accounts.account import Account, Server, checked_email
from helper.accounts.credentials import Credentials
from helper.accounts.grants import Grant
from helper.accounts.refusals import Refusals
from helper.accounts.tls import refuse_stranger, trusting
from helper.api.errors import MailError, quoted
from helper.api.files import full_path
from helper.api.frames import Done
from helper.api.oauth import issuer_for
from helper.api.setup import (
    AddAccount,
    EditAccount,
    Secret,
    SignedIn,
    SignIn,
)
from helper.imap.connection import Connection
from helper.operations.context import Context
from helper.operations.starting import say_if_awaiting_sign_in
from helper.store.copy import Copy


def add_account(context: Context, request: AddAccount) -> SignedIn:
    account = _described(request)
    refuse_twin(context, account.email)
    trusting(account.ca_file)  # A bad CA file is refused even where the server isn't tried.
    secret = _given(account, request.password)
    account = replace(
        account,
        uses_oauth=bool(secret and secret.is_grant),
        awaits_sign_in=not (secret or account.password_command),
    )
    if request.check:
        if account.awaits_sign_in:
            raise MailError("Give a password, or a command that prints it.")
        _test(context, account, passwords.password_for(account, secret))
    with context.mailroom.reorganising:
        refuse_twin(context, account.email)
        copy = context.mailroom.create(account)
        say_if_awaiting_sign_in(copy)
    signed_in = _keep(context, copy, secret)
    context.mailroom.restart_sync(copy)
    return signed_in


def _described(request: AddAccount) -> Account:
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
    copy = context.copy(request.account_id)
    before = copy.account
    if not before.imap:
        raise MailError(f"{quoted(before.name)} is imported mail, with no server to sign in to.")
    account = replace(before, ca_file=_full_path(request.ca_file) or before.ca_file)
    secret = _given(account, request.password)
    uses_oauth = secret.is_grant if secret else before.uses_oauth
    with context.mailroom.sync_paused(copy):
        if secret:
            _test(context, account, secret)
        else:
            # Someone has asked for it, so earlier refusals don't count.
            in_memory = context.mailroom.sign_ins.passwords.get(account.id)
            saved = Credentials(account, in_memory, copy.directory, Refusals(1))
            saved.sign_in(partial(_test, context, account))
        _edit(context, account.id, ca_file=account.ca_file, uses_oauth=uses_oauth, awaits_sign_in=False)
        if uses_oauth != before.uses_oauth:
            passwords.forget(before)
        return _keep(context, copy, secret)


def edit_account(context: Context, request: EditAccount) -> Done:
    changes = {name: value for name, value in asdict(request).items() if value is not UNSET}
    if request.aliases:
        changes["aliases"] = tuple(map(checked_email, request.aliases))
    if request.smtp is not UNSET:
        smtp = changes["smtp"] = _smtp(request.smtp)
        account = context.copy(request.account_id).account
        # Sending would refuse it too, but later.
        if smtp and account.uses_oauth and (issuer := issuer_for(str(account.imap))):
            refuse_stranger(issuer, smtp)
    if request.display_name and len(request.display_name.splitlines()) > 1:
        raise MailError("A display name is one line.")
    context.mailroom.sign_ins.forget_refusals(_edit(context, **changes))
    return Done()


def _edit(context: Context, account_id: str, **changes: Any) -> Copy:
    with context.mailroom.reorganising:
        return context.mailroom.save(replace(context.copy(account_id).account, **changes))


def _smtp(text: str) -> Server | None:
    return Server.parse(text, "smtp") if text.strip() else None


def _full_path(text: str) -> str:
    return str(full_path(text)) if text else ""


def _given(account: Account, secret: Secret | None) -> Secret | None:
    if not (secret and secret.value) or account.password_command:
        return None
    if secret.is_grant:
        for server in filter(None, (account.imap, account.smtp)):
            refuse_stranger(Grant.within(secret).client.issuer, server)
    return secret


def _test(context: Context, account: Account, secret: Secret) -> None:
    Connection(account, Grant.within(secret).token if secret.is_grant else secret).close()
    context.end_if_cancelled()


def _keep(context: Context, copy: Copy, new_secret: Secret | None) -> SignedIn:
    account = copy.account
    if new_secret:
        saved = passwords.remember(account, new_secret)
        context.mailroom.sign_ins.keep(account, None if saved else new_secret)
    context.mailroom.sign_ins.forget_refusals(copy)
    return SignedIn(account.id, memory_only=account.id in context.mailroom.sign_ins.passwords)


def refuse_twin(context: Context, email: str) -> None:
    for other in (copy.account for copy in context.mailroom.copies.values()):
        if other.imap and other.email.lower() == email.lower():
            raise MailError(f"{email} is already an account here. Remove it first to set it up anew.")
