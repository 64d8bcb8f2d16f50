"""What an agent may ask to be done with accounts. No secret passes this way."""

from contextlib import closing
from typing import Final, Literal

from helper.accounts.account import Account
from helper.accounts.passwords import password_for
from helper.api.errors import BadRequest, MailError
from helper.api.previews import AccountPreview
from helper.api.setup import AddAccount, RemoveAccount
from helper.api.writes import AccountChanged, Commit, DeleteAccount, ProposeAccount, ReconnectAccount
from helper.imap.connection import Connection
from helper.operations import accounts
from helper.operations.context import Context
from helper.operations.plans import Plan, impossible
from helper.outbox.smtp import test_smtp
from helper.store.copy import Copy

_SETTLE_S: Final = 5


def plan_adding(context: Context, request: ProposeAccount) -> Plan:
    adding = AddAccount(request.email, request.imap, request.smtp, check=False)
    try:
        account = accounts.described(context, adding)
    except MailError as error:
        raise BadRequest(str(error)) from None
    try:
        accounts.refuse_twin(context, account)
    except MailError as error:
        if any(copy.account.is_called(account.email) for copy in context.copies()):
            raise
        return impossible(str(error))  # The twin is hidden from this caller.

    def add(context: Context, _: Commit) -> AccountChanged:
        account_id = accounts.add_account(context, adding).account_id
        return AccountChanged(
            account_id=account_id, note="The person now signs in, in Maho's window. Check `state` later."
        )

    return Plan(_preview("add", account, 0), (), add)


def plan_reconnecting(context: Context, request: ReconnectAccount) -> Plan:
    copy = _with_server(context, request.account_id)
    account = copy.account

    def reconnect(context: Context, _: Commit) -> AccountChanged:
        try:
            password = password_for(account, context.mailroom.password_in_memory(account))
            with closing(Connection(account, password)):
                context.mailroom.restart_sync(copy)
            if account.smtp:
                test_smtp(account, password)
        except MailError as error:
            note = f"{error} The person can mend it in Settings > Features > Mail."
            return AccountChanged(account_id=account.id, state="error", error=str(error), note=note)
        for _attempt in context.attempts(_SETTLE_S):
            with context.views([copy]) as (view,):
                row = view.account_row()
            if row.state != "syncing":
                break
        return AccountChanged(account_id=account.id, state=row.state, error=row.error or "")

    return Plan(_preview("reconnect", account, _messages(copy)), [account.id], reconnect)


def plan_deleting(context: Context, request: DeleteAccount) -> Plan:
    if not request.account_id:
        raise BadRequest("Give account_id.")
    copy = _with_server(context, request.account_id)

    def delete(context: Context, _: Commit) -> AccountChanged:
        accounts.remove_account(context, RemoveAccount(copy.account.id))
        return AccountChanged(
            account_id=copy.account.id, note="Removed from Maho. Its mail is still on the server."
        )

    accounts.refuse_unsent_work(copy)
    return Plan(_preview("delete", copy.account, _messages(copy)), [copy.account.id], delete)


def _with_server(context: Context, account_id: str) -> Copy:
    copy = context.copy(account_id)
    if not copy.account.imap:
        raise MailError(
            "That account is imported mail, with no server. Only the person can manage it, in Settings."
        )
    return copy


def _messages(copy: Copy) -> int:
    with copy.reading() as reader:
        return reader.state().messages


def _preview(
    action: Literal["add", "reconnect", "delete"], account: Account, messages: int
) -> AccountPreview:
    return AccountPreview(action, account.email, str(account.imap), str(account.smtp or ""), messages)
