"""Preparing to send a draft."""

from typing import Final

from helper.api.errors import MailError, quoted
from helper.api.writes import Send
from helper.message.compose import head
from helper.message.compose.addresses import deliverable, distinct
from helper.message.envelope import read_envelope
from helper.message.mime import read_top
from helper.message.model import ParsedMail
from helper.operations.context import Context
from helper.operations.outgoing.dispatch import Dispatch
from helper.operations.outgoing.draft_arguments import owns
from helper.operations.outgoing.draft_preview import preview_of
from helper.operations.outgoing.draft_state import Draft
from helper.operations.plans import Plan, Settled
from helper.operations.whole_mail import WholeMail, whole_mail
from helper.outbox import smtp
from helper.store.work import outbox

_TRIED_BEFORE: Final = "An earlier try to send this draft failed. Nothing went out then."


def plan_send(context: Context, request: Send) -> Plan | Settled:
    draft = Draft(context, request.draft_id)
    with draft.copy.work.reading() as connection:
        record = draft.record(context, connection)
        if result := draft.final_result(connection):
            return Settled(result)
        warnings = [_TRIED_BEFORE] if outbox.last_attempt(connection, draft.mail) else []
    draft.folder(context)
    smtp.server_of(draft.copy.account)

    stored = whole_mail(context, draft.id)
    raw = head.fit_to_send(stored.raw)
    envelope = read_envelope(read_top(raw, []), [])
    sender = _sender(draft, envelope)
    # Another program's Message-ID may be on an older mail too, which would pass for the copy in Sent.
    if record.recipe is None:
        raw = head.with_fields(raw, {"Message-ID": head.new_message_id(sender)})
    answers = record.answers or _answered_mail(context, stored)
    dispatch = Dispatch(draft, raw, sender, _recipients(draft, envelope), answers)
    preview = preview_of(context, draft.copy, "send", raw, record.recipe, warnings)
    return Plan(preview, [draft.copy.account.id], dispatch.carry_out)


def _sender(draft: Draft, envelope: ParsedMail) -> str:
    address = deliverable(envelope.sender.address) if envelope.sender else None
    if not address or not owns(draft.copy.account, address):
        raise MailError(
            f"The draft {quoted(draft.id)} isn't from an address of its account. Change who it is from."
        )
    return address


def _recipients(draft: Draft, envelope: ParsedMail) -> list[str]:
    addresses = [deliverable(who.address) for who in distinct(envelope.to + envelope.cc + envelope.bcc)]
    if not addresses or not all(addresses):
        fault = "a recipient that is no email address" if addresses else "no recipients"
        raise MailError(f"The draft {quoted(draft.id)} has {fault}. Change its To, Cc or Bcc.")
    return list(filter(None, addresses))


def _answered_mail(context: Context, draft: WholeMail) -> int | None:
    """For a reply that another mail program wrote."""
    if not (draft.parsed.references and head.first_field(draft.raw, "in-reply-to")):
        return None
    with context.views([draft.copy]) as (view,):
        thread = view.reader.mails(view.reader.thread(draft.stored.thread))
        parent = draft.parsed.references[-1]
        return next(
            (mail.id for mail in reversed(thread) if view.reader.parsed(mail).message_id == parent), None
        )
