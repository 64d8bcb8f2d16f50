"""Updating a draft, whichever program wrote it. Its content is rebuilt only if that is what changes."""

from typing import Final

from msgspec import UNSET
from msgspec.structs import replace

from helper.api.errors import BadRequest, MailError
from helper.api.limits import LIMITS
from helper.api.writes import UpdateDraft
from helper.message.compose import head
from helper.message.compose.addresses import distinct, read_addresses
from helper.message.compose.content import entity, own_words
from helper.message.compose.model import Recipe
from helper.message.files import every_file
from helper.message.parse import html_body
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
from helper.operations.whole_mail import WholeMail, whole_mail

FORMATTING_LOST: Final = "The formatting that another mail program gave this draft will be lost."


def plan_update(context: Context, request: UpdateDraft) -> Plan:
    check_arguments(context, request)
    for name in request.clear:
        if getattr(request, name):
            raise BadRequest(f"{name} is both given and in clear. Choose one.")
    request = replace(request, **dict.fromkeys(request.clear, ""))
    if request == UpdateDraft(request.draft_id):
        raise BadRequest("Give the fields to change.")
    draft = Draft(context, request.draft_id)
    with draft.copy.work.reading() as connection:
        record = changeable(context, connection, draft)
    draft.folder(context)
    old = whole_mail(context, draft.id)

    raw, recipe = head.with_fields(head.fit_to_send(old.raw), _changed_fields(request, old)), record.recipe
    warnings: list[str] = []
    content_fields = (request.body, request.format, request.attachment_paths)
    if request.add_attachment_paths or any(value is not UNSET for value in content_fields):
        recipe, content = _rebuilt(context, request, old, recipe, warnings)
        raw = head.with_content(raw, content)

    account, written_as = draft.copy.account, old.parsed.sender
    sender = sender_for(account, request.sender or "", written_as.address if written_as else account.email)
    if written_as and not request.sender:
        sender = replace(sender, name=written_as.name)
    return plan_storing(
        context,
        draft.copy,
        stamped(raw, sender),
        recipe,
        answers=record.answers,
        warnings=warnings,
        replacing=draft,
    )


def _changed_fields(request: UpdateDraft, old: WholeMail) -> dict[str, str]:
    fields = {
        name.title(): head.people(read_addresses(texts, name))
        for name, texts in (("to", request.to), ("cc", request.cc), ("bcc", request.bcc))
        if texts is not UNSET
    }
    if request.bcc:
        # Whoever the caller puts in Bcc goes out of sight.
        hidden = [who.address for who in read_addresses(request.bcc, "bcc")]
        for name, people in (("To", old.parsed.to), ("Cc", old.parsed.cc)):
            if len(kept := distinct(people, hidden)) < len(people):
                fields.setdefault(name, head.people(kept))
    if request.subject is not UNSET:
        fields["Subject"] = subject_field(request.subject)
    return fields


def _rebuilt(
    context: Context, request: UpdateDraft, old: WholeMail, recipe: Recipe | None, warnings: list[str]
) -> tuple[Recipe, bytes]:
    files = every_file(old.raw)
    if recipe is None:
        recipe = Recipe(old.parsed.body, sources=(ALREADY_ATTACHED,) * len(files))
        if html_body(old.raw):
            warnings.append(FORMATTING_LOST)
    attached = list(zip(files, recipe.sources, strict=True))
    if request.attachment_paths is not UNSET:
        added = local_files(context, request.attachment_paths)
        names = {file.filename for file, _ in added}
        warnings += [
            f"The attachment {file.filename} will be removed."
            for file in files[recipe.forwarded :]
            if file.filename not in names
        ]
        attached[recipe.forwarded :] = added
    attached += local_files(context, request.add_attachment_paths)
    if request.add_attachment_paths and len(attached) > LIMITS.attachments:
        raise MailError(f"A mail has up to {LIMITS.attachments} attachments. Attach fewer.")
    recipe = replace(
        recipe,
        body=recipe.body if request.body is UNSET else own_words(request.body, recipe),
        format=request.format or recipe.format,
        sources=tuple(source for _, source in attached),
    )
    return recipe, entity(recipe, [file for file, _ in attached])
