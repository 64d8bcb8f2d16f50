"""What a draft takes from the mail that it answers or forwards."""

from dataclasses import dataclass, field

from helper.accounts.account import Account
from helper.api.errors import quoted
from helper.api.writes import SaveDraft
from helper.message.compose import replies
from helper.message.compose.addresses import deliverable, distinct
from helper.message.files import File, every_file
from helper.message.model import Address
from helper.operations.context import Context
from helper.operations.whole_mail import WholeMail


@dataclass
class Derived:
    subject: str = ""
    included: str = ""
    threading: dict[str, str] = field(default_factory=dict)
    to: list[Address] = field(default_factory=list)
    cc: list[Address] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The account's address that the mail went to.
    written_to: str | None = None


def derive(context: Context, request: SaveDraft, original: WholeMail, account: Account) -> Derived:
    derived = _reply(context, request, original) if request.in_reply_to else _forward(request, original)
    derived.threading = replies.threading(
        replies.references(original.parsed), is_reply=bool(request.in_reply_to)
    )
    derived.written_to = replies.address_written_to(original.parsed, original.raw, account.addresses)
    return derived


def _reply(context: Context, request: SaveDraft, original: WholeMail) -> Derived:
    mail = original.parsed
    own = context.addresses()
    to, cc = replies.reply_recipients(mail, own, to_all=request.reply_all)
    derived = Derived(replies.reply_subject(mail), replies.quotation(mail))
    if request.to and request.reply_all:
        cc = to + cc
    for people, usable in (([] if request.to else to, derived.to), (cc, derived.cc)):
        for who in people:
            if address := deliverable(who.address):
                usable.append(Address(who.name, address))
            else:
                derived.warnings.append(f"Left out {quoted(who.address or who.name)}, which is no address.")
    if not request.to and mail.sender and mail.reply_to == to and distinct(to, [mail.sender.address]):
        derived.warnings.append(
            f"The original is from {mail.sender.address}, but asks for replies elsewhere."
        )
    return derived


def _forward(request: SaveDraft, original: WholeMail) -> Derived:
    mail = original.parsed
    derived = Derived(replies.forward_subject(mail))
    if request.as_eml:
        derived.files = [replies.forwarded_file(mail, original.raw)]
    else:
        derived.included = replies.forwarded_text(mail)
        derived.files = every_file(original.raw)
    return derived
