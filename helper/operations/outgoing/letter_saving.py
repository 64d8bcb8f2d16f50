"""Saving what the person's composer holds as a draft, with nothing added."""

from functools import cache

from helper.api.errors import BadRequest, MailError, quoted
from helper.api.ids import Kind
from helper.api.letters import DRAFT_GONE, Letter, SaveLetter
from helper.api.limits import LIMITS
from helper.api.writes import SaveDraft
from helper.message.compose import head, replies
from helper.message.compose.content import entity
from helper.message.compose.model import Recipe
from helper.message.compose.typed import read_typed
from helper.message.files import File, every_file
from helper.operations.context import Context
from helper.operations.outgoing.draft_arguments import (
    check_arguments,
    local_files,
    sender_for,
    stamped,
    subject_field,
)
from helper.operations.outgoing.draft_preview import ALREADY_ATTACHED
from helper.operations.outgoing.draft_state import Draft
from helper.operations.outgoing.draft_storing import changeable, plan_storing
from helper.operations.plans import Plan
from helper.operations.whole_mail import whole_mail


def plan_letter(context: Context, request: SaveLetter) -> Plan:
    letter = request.letter
    check_arguments(context, SaveDraft(subject=letter.subject, body=letter.body))
    if len(letter.enclosures) > LIMITS.attachments:
        raise BadRequest(f"A mail has up to {LIMITS.attachments} attachments. Remove some.")
    copy = context.copy(letter.account_id)
    old = _old_draft(context, letter.draft_id) if letter.draft_id else None
    lines = {"To": letter.to, "Cc": letter.cc, "Bcc": letter.bcc}
    fields = {name: head.people(read_typed(line, name)) for name, line in lines.items()}
    fields["Subject"] = subject_field(letter.subject)
    fields |= replies.threading(letter.references, is_reply=letter.is_reply)
    sources = tuple(one.path or ALREADY_ATTACHED for one in letter.enclosures)
    recipe = Recipe(letter.body, "markdown" if letter.markdown else "text", sources=sources)
    raw = head.with_content(head.with_fields(b"", fields), entity(recipe, _files(context, letter)))
    account_id, answers = Kind.EMAIL.read(letter.answers) if letter.answers else ("", None)
    return plan_storing(
        context,
        copy,
        stamped(raw, sender_for(copy.account, letter.sender, copy.account.email)),
        recipe,
        answers=answers if account_id == copy.account.id else None,
        warnings=[],
        # One in another account is left for the caller to remove.
        replacing=old if old and old.copy is copy else None,
    )


def _old_draft(context: Context, draft_id: str) -> Draft:
    try:
        draft = Draft(context, draft_id)
        with draft.copy.work.reading() as connection:
            changeable(context, connection, draft)
        draft.folder(context)
    except MailError:
        raise MailError(DRAFT_GONE) from None
    return draft


def _files(context: Context, letter: Letter) -> list[File]:
    @cache
    def files_of(email_id: str) -> list[File]:
        return every_file(whole_mail(context, email_id).raw)

    local = iter(local_files(context, [one.path for one in letter.enclosures if one.path]))
    files = []
    for one in letter.enclosures:
        try:
            if one.path:
                files.append(next(local)[0])
            elif one.index is None:
                mail = whole_mail(context, one.email_id)
                files.append(replies.forwarded_file(mail.parsed, mail.raw))
            else:
                files.append(files_of(one.email_id)[one.index])
        except MailError:
            raise MailError(
                f"The mail that held {quoted(one.filename)} is no longer here. Remove that attachment."
            ) from None
    return files
