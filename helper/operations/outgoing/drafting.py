"""New drafts: fresh mail, replies and forwards."""

from typing import Final

from helper.api.errors import BadRequest, MailError, quoted
from helper.api.writes import SaveDraft
from helper.message.compose import head
from helper.message.compose.addresses import distinct, read_address, read_addresses
from helper.message.compose.content import entity
from helper.message.compose.model import Recipe
from helper.operations.context import Context
from helper.operations.outgoing.deriving import Derived, derive
from helper.operations.outgoing.draft_arguments import (
    check_arguments,
    local_files,
    owns,
    sender_for,
    stamped,
    subject_field,
)
from helper.operations.outgoing.draft_storing import plan_storing
from helper.operations.plans import Plan
from helper.operations.whole_mail import WholeMail, whole_mail
from helper.store.copy import Copy

_FORWARDED: Final = "From the forwarded mail"


def plan_draft(context: Context, request: SaveDraft) -> Plan:
    check_arguments(context, request)
    _check_kind(request)
    original_id = request.in_reply_to or request.forward
    original = whole_mail(context, original_id) if original_id else None
    copy = _choose_account(context, request, original)
    account = copy.account

    derived = derive(context, request, original, account) if original else Derived()
    if not request.to and not derived.to:
        raise MailError(f"The mail {quoted(request.in_reply_to)} has no address to reply to. Give to.")
    sender = sender_for(account, request.sender, derived.written_to or account.email)

    attached = [(file, _FORWARDED) for file in derived.files] + local_files(context, request.attachment_paths)
    recipe = Recipe(
        request.body,
        request.format,
        account.signature,
        derived.included,
        tuple(source for _, source in attached),
        len(derived.files),
    )
    fields = _recipient_fields(request, derived) | derived.threading
    fields["Subject"] = subject_field(request.subject or derived.subject)
    raw = head.with_content(head.with_fields(b"", fields), entity(recipe, [file for file, _ in attached]))
    answers = original.stored.id if original and request.in_reply_to and original.copy is copy else None
    return plan_storing(
        context,
        copy,
        stamped(raw, sender),
        recipe,
        answers=answers,
        warnings=derived.warnings,
        drawing_on=original.copy if original else None,
    )


def _check_kind(request: SaveDraft) -> None:
    if request.in_reply_to and request.forward:
        raise BadRequest("Give in_reply_to or forward, not both.")
    if request.reply_all and not request.in_reply_to:
        raise BadRequest("reply_all needs in_reply_to, the id of the mail to reply to.")
    if request.as_eml and not request.forward:
        raise BadRequest("as_eml needs forward, the id of the mail to forward.")
    if not request.to and not request.in_reply_to:
        raise BadRequest("Give to. Only a reply finds its recipients by itself.")


def _choose_account(context: Context, request: SaveDraft, original: WholeMail | None) -> Copy:
    if request.account_id:
        return context.copy(request.account_id)
    copies = context.copies()
    if request.sender:
        address = read_address(request.sender, "from").address
        copies = [copy for copy in copies if owns(copy.account, address)]
        if not copies:
            raise MailError(
                f"{quoted(request.sender)} isn't one of the person's addresses. List the accounts."
            )
    if original or request.sender:
        # An import can't send.
        copies = [copy for copy in copies if copy.account.imap] or copies
    if original and original.copy in copies:
        return original.copy
    if len(copies) != 1:
        raise MailError("Give from or account_id, to say which account this is from. List the accounts.")
    return copies[0]


def _recipient_fields(request: SaveDraft, derived: Derived) -> dict[str, str]:
    to = read_addresses(request.to, "to") or derived.to
    bcc = read_addresses(request.bcc, "bcc")
    # Whoever the caller put in Bcc stays out of sight, even if the original named them.
    cc = read_addresses(request.cc, "cc") + distinct(derived.cc, [who.address for who in bcc])
    cc = distinct(cc, [who.address for who in to])
    return {"To": head.people(to), "Cc": head.people(cc), "Bcc": head.people(bcc)}
