"""Whom the person's composer offers to write as, and to."""

from typing import Final

from helper.accounts.account import Account
from helper.api.flags import Role
from helper.api.letters import (
    ListSenders,
    Sender,
    Senders,
    Suggestions,
    SuggestRecipients,
)
from helper.message.compose.addresses import deliverable, distinct
from helper.message.compose.content import closing_of
from helper.message.compose.model import Recipe
from helper.message.compose.typed import as_typed
from helper.message.model import Address
from helper.operations.context import Context
from helper.search import tree
from helper.search.words import fold
from helper.store.search import Search

_SUGGESTIONS: Final = 8
_MAILS_FOR_SUGGESTIONS: Final = 30


def list_senders(context: Context, _: ListSenders) -> Senders:
    """Accounts that can send come first."""
    accounts = sorted((copy.account for copy in context.copies()), key=lambda account: not account.smtp)
    return Senders([sender for account in accounts for sender in _senders(account)])


def suggest_recipients(context: Context, request: SuggestRecipients) -> Suggestions:
    """Those whom the person wrote to, and then those who wrote, the latest first."""
    words = " ".join(fold(request.typed).split())
    written_to: list[Address] = []
    writers: list[Address] = []
    with context.views(context.copies() if words else []) as views:
        for view in views:
            for within in (*view.folders_with(Role.SENT), None):
                query = tree.Text("to" if within else "from", words, prefix=True)
                search = Search(view.reader, view.folders, query, me=(), within=within)
                for mail in view.reader.mails(search.newest(limit=_MAILS_FOR_SUGGESTIONS)):
                    parsed = view.reader.parsed(mail)
                    written_to += parsed.to if within else []
                    writers += [parsed.sender] if parsed.sender and not within else []
    fitting = [
        who
        for who in distinct(written_to + writers)
        if deliverable(who.address) and words in " ".join(fold(f"{who.name} {who.address}").split())
    ]
    return Suggestions([as_typed([who]) for who in fitting[:_SUGGESTIONS]])


def _senders(account: Account) -> list[Sender]:
    signature = closing_of(Recipe("", signature=account.signature))
    addresses = dict.fromkeys([account.email, *account.aliases])
    return [Sender(account.id, address, account.display_name, signature) for address in addresses]
