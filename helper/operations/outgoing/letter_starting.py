"""What the person's composer starts from: a reply, a forward or a draft."""

from collections.abc import Iterable

from msgspec.structs import replace

from helper.api.ids import Kind
from helper.api.letters import (
    Enclosure,
    Letter,
    StartedLetter,
    StartLetter,
)
from helper.api.writes import SaveDraft
from helper.message.compose import head, replies
from helper.message.compose.content import closing_of
from helper.message.compose.model import Recipe
from helper.message.compose.typed import as_typed
from helper.message.files import File, every_file
from helper.message.parse import html_body
from helper.operations.context import Context
from helper.operations.outgoing.deriving import derive
from helper.operations.outgoing.redrafting import FORMATTING_LOST
from helper.operations.whole_mail import WholeMail, whole_mail
from helper.store.work import drafts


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
