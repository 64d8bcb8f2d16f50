"""What the person's composer starts from: a reply, a forward or a draft, and who can write to whom."""

from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from helper.accounts.account import Account
from helper.api.flags import Role
from helper.api.ids import Kind
from helper.api.letters import (
    Enclosure,
    Letter,
    ListSenders,
    Sender,
    Senders,
    StartedLetter,
    StartLetter,
    Suggestions,
    SuggestRecipients,
)
from helper.api.writes import SaveDraft
from helper.message.compose import head, replies
from helper.message.compose.addresses import deliverable, distinct
from helper.message.compose.content import closing_of
from helper.message.compose.model import Recipe
from helper.message.compose.typed import as_typed
from helper.message.files import File, every_file
from helper.message.model import Address
from helper.message.parse import html_body
from helper.operations.context import Context
from helper.operations.outgoing.drafting import derive
from helper.operations.outgoing.redrafting import FORMATTING_LOST
from helper.operations.whole_mail import WholeMail, whole_mail
from helper.search import tree
from helper.search.words import fold
from helper.store.search import Search
from helper.store.work import drafts

_SUGGESTIONS: Final = 8
_MAILS_FOR_SUGGESTIONS: Final = 30


def start_letter(context: Context, request: StartLetter) -> StartedLetter:
    original, purpose, email_id = whole_mail(context, request.email_id), request.purpose, request.email_id
    if purpose in ("edit", "write_again"):
        started = _from_draft(original, email_id)
        started.letter = replace(started.letter, draft_id=email_id if purpose == "edit" else "")
        return started
    is_reply, as_eml = purpose in ("reply", "reply_all"), purpose == "forward_as_eml"
    asked = SaveDraft(in_reply_to=email_id * is_reply, reply_all=purpose == "reply_all", as_eml=as_eml)
    # An import can't send.
    account = next((c for c in (original.copy, *context.copies()) if c.account.imap), original.copy).account
    derived = derive(context, asked, original, account)
    closing = closing_of(Recipe("", signature=account.signature, included=derived.included))
    enclosures = _enclosures(derived.files, email_id)
    letter = Letter(
        account.id,
        derived.written_to or account.email,
        as_typed(derived.to),
        as_typed(derived.cc),
        subject=derived.subject,
        body=closing and f"\n\n{closing}",
        enclosures=tuple(replace(one, index=None) for one in enclosures) if as_eml else enclosures,
        references=replies.references(original.parsed),
        is_reply=is_reply,
        answers=email_id * is_reply,
    )
    return StartedLetter(letter, derived.warnings)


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


def _from_draft(draft: WholeMail, email_id: str) -> StartedLetter:
    account, mail = draft.copy.account, draft.parsed
    with draft.copy.work.reading() as connection:
        record = drafts.record_of(connection, draft.stored.id)
    recipe = record.recipe or Recipe(mail.body)
    letter = Letter(
        account.id,
        mail.sender.address if mail.sender else account.email,
        as_typed(mail.to),
        as_typed(mail.cc),
        as_typed(mail.bcc),
        mail.subject,
        "\n\n".join(filter(None, [recipe.body.rstrip(), closing_of(recipe)])),
        recipe.format == "markdown",
        _enclosures(every_file(draft.raw), email_id),
        tuple(mail.references),
        is_reply=bool(head.first_field(draft.raw, "in-reply-to")),
        answers=Kind.EMAIL.spell(account.id, record.answers) if record.answers else "",
    )
    return StartedLetter(letter, [FORMATTING_LOST] if not record.recipe and html_body(draft.raw) else [])


def _enclosures(files: Iterable[File], email_id: str) -> tuple[Enclosure, ...]:
    return tuple(
        Enclosure(file.filename or "attachment", len(file.content), email_id=email_id, index=index)
        for index, file in enumerate(files)
    )


def _senders(account: Account) -> list[Sender]:
    signature = closing_of(Recipe("", signature=account.signature))
    addresses = dict.fromkeys([account.email, *account.aliases])
    return [Sender(account.id, address, account.display_name, signature) for address in addresses]
