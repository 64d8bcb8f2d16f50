"""What an agent may ask to be done with accounts. No secret passes this way."""

from typing import Final, Literal

from helper.accounts.account import Account, Server, checked_email
from helper.accounts.discovery.finding import known_servers
from helper.api.errors import BadRequest, MailError
from helper.api.previews import AccountPreview
from helper.api.setup import AddAccount, RemoveAccount, Servers, SignIn
from helper.api.writes import AccountChanged, Commit, DeleteAccount, ProposeAccount, ReconnectAccount
from helper.operations.accounts import removing, setting_up
from helper.operations.accounts.discovering import look_up
from helper.operations.context import Context
from helper.operations.plans import Plan, impossible
from helper.outbox.smtp import session_for
from helper.store.copy import Copy

_SETTLE_S: Final = 5


def plan_adding(context: Context, request: ProposeAccount) -> Plan:
    try:
        email = checked_email(request.email)
        adding = _adding(request, None if request.imap.strip() else known_servers(email))
        imap = str(Server.parse(adding.imap, "imap")) if adding.imap else ""
        smtp = str(Server.parse(adding.smtp, "smtp")) if adding.smtp else ""
    except MailError as error:
        raise BadRequest(str(error)) from None
    try:
        setting_up.refuse_twin(context, email)
    except MailError as error:
        if any(copy.account.is_called(email) for copy in context.copies()):
            raise
        return impossible(str(error))  # The twin is hidden from this caller.

    def add(context: Context, _: Commit) -> AccountChanged:
        # Not before approval: a look-up would carry the agent's words to a host of its choosing.
        complete = adding if imap else _adding(request, look_up(email))
        if not complete.imap:
            raise MailError("Maho found no servers for that address, and added nothing. Give imap and smtp.")
        account_id = setting_up.add_account(context, complete).account_id
        return AccountChanged(
            account_id=account_id, note="The person now signs in, in Maho's window. Check `state` later."
        )

    return Plan(AccountPreview("add", email, imap, smtp, 0), (), add)


def _adding(request: ProposeAccount, found: Servers | None) -> AddAccount:
    imap, smtp, user = (found.imap, found.smtp, found.user) if found else (request.imap, "", "")
    return AddAccount(request.email, imap.strip(), request.smtp.strip() or smtp, user, check=False)


def plan_reconnecting(context: Context, request: ReconnectAccount) -> Plan:
    copy = _with_server(context, request.account_id)
    account = copy.account

    def reconnect(context: Context, _: Commit) -> AccountChanged:
        try:
            setting_up.sign_in(context, SignIn(account.id))
            if account.smtp:
                with session_for(account, context.mailroom.sign_ins.for_smtp(copy)):
                    pass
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
        removing.remove_account(context, RemoveAccount(copy.account.id))
        return AccountChanged(
            account_id=copy.account.id, note="Removed from Maho. Its mail is still on the server."
        )

    removing.refuse_unsent_work(copy)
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


def _preview(action: Literal["reconnect", "delete"], account: Account, messages: int) -> AccountPreview:
    return AccountPreview(action, account.email, str(account.imap), str(account.smtp or ""), messages)
