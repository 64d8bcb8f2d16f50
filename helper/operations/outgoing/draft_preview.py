"""A draft as the person and the agent are shown it, read back from the bytes that would go out."""

from collections.abc import Sequence
from typing import Final, Literal

from helper.api.errors import MailError
from helper.api.flags import Role
from helper.api.limits import LIMITS, MIB
from helper.api.previews import MessagePreview, OutgoingFile, Recipient
from helper.api.writes import DraftSaved, DraftText
from helper.message.compose.addresses import identity
from helper.message.compose.disclosure import disclose
from helper.message.compose.model import Recipe
from helper.message.model import Address
from helper.message.spelling import spell_address
from helper.operations.context import Context
from helper.operations.outgoing.draft_arguments import TOO_MANY_RECIPIENTS
from helper.operations.paging import chars, cut_lists, text_that_fits
from helper.operations.view import View
from helper.search import tree
from helper.store.copy import Copy
from helper.store.search import Search

ALREADY_ATTACHED: Final = "Already in the draft"

_NOTE: Final = "Nothing was sent. Show the person this draft, and call mail_send only if they want it sent."
_CUT_NOTE: Final = " If the preview is truncated, mail_get_email has the whole draft."


def preview_of(
    context: Context,
    copy: Copy,
    action: Literal["save", "update", "send"],
    raw: bytes,
    recipe: Recipe | None,
    warnings: Sequence[str],
) -> MessagePreview:
    if len(raw) > LIMITS.outgoing_bytes:
        raise MailError(
            f"Encoded for sending, this mail is larger than {LIMITS.outgoing_bytes // MIB} MiB. Attach less."
        )
    told = disclose(raw, composed_here=recipe is not None)
    mail = told.mail
    if len(mail.to + mail.cc + mail.bcc) > LIMITS.recipients:
        raise MailError(TOO_MANY_RECIPIENTS)
    fields: dict[Literal["to", "cc", "bcc"], list[Address]] = {"to": mail.to, "cc": mail.cc, "bcc": mail.bcc}
    with context.views(context.copies()) as views:
        own = set(map(identity, context.addresses()))
        recipients = [
            Recipient(field, who.name, who.address, identity(who.address) in own or _written_to(views, who))
            for field, people in fields.items()
            for who in people
        ]
    sources = recipe.sources if recipe else [ALREADY_ATTACHED] * len(told.files)
    replies_go = [f"Replies will go to {spell_address(who)}." for who in mail.reply_to]
    return MessagePreview(
        action=action,
        account=copy.account.name,
        sender=spell_address(mail.sender) if mail.sender else "",
        recipients=recipients,
        subject=mail.subject,
        body=told.body,
        links=told.links,
        attachments=[
            OutgoingFile(file.filename, file.type, len(file.content), source, text)
            for (file, text), source in zip(told.files, sources, strict=True)
        ],
        warnings=[*warnings, *told.warnings, *replies_go],
    )


def draft_saved(draft_id: str, preview: MessagePreview, remark: str) -> DraftSaved:
    to, cc, bcc = (
        [spell_address(Address(who.name, who.address)) for who in preview.recipients if who.field == field]
        for field in ("to", "cc", "bcc")
    )
    filenames = [file.filename[: LIMITS.row_field_chars] for file in preview.attachments]
    subject = text_that_fits(preview.subject, LIMITS.result_chars // 4)
    text = DraftText(preview.sender, to, cc, bcc, subject, "", subject != preview.subject, filenames)
    saved = DraftSaved(draft_id=draft_id, preview=text, note=_NOTE + _CUT_NOTE + remark)
    cut = cut_lists(saved, {"to": to, "cc": cc, "bcc": bcc, "attachments": filenames}, LIMITS.result_chars)
    text.body = text_that_fits(preview.body, LIMITS.result_chars - chars(saved))
    text.truncated |= bool(cut) or text.body != preview.body
    return saved


def _written_to(views: Sequence[View], who: Address) -> bool:
    address = who.address.lower()
    query = tree.Or((tree.Mailbox("to", address), tree.Mailbox("cc", address)))
    return any(
        Search(view.reader, view.folders, query, me=(), within=sent).newest(limit=1)
        for view in views
        for sent in view.folders_with(Role.SENT)
    )
