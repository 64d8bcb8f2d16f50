"""The arguments that saving and updating a draft share."""

from collections.abc import Sequence
from typing import Final

from msgspec import UNSET

from helper.accounts.account import Account
from helper.api.errors import BadRequest, MailError, quoted
from helper.api.limits import LIMITS
from helper.api.writes import SaveDraft, UpdateDraft
from helper.message.characters import single_line, visible_text
from helper.message.compose import head
from helper.message.compose.addresses import (
    check_one_line,
    deliverable,
    identity,
    read_address,
    read_addresses,
)
from helper.message.files import File
from helper.message.model import Address
from helper.operations.context import Context
from helper.outbox.local_files import check_paths, read_files

TOO_MANY_RECIPIENTS: Final = f"A mail has up to {LIMITS.recipients} recipients. Split them over several."


def check_arguments(context: Context, request: SaveDraft | UpdateDraft) -> None:
    """All that can be judged without looking at anyone's mail or files."""
    named = {"to": request.to, "cc": request.cc, "bcc": request.bcc}
    if sum(len(read_addresses(texts or [], field)) for field, texts in named.items()) > LIMITS.recipients:
        raise BadRequest(TOO_MANY_RECIPIENTS)
    if request.sender:
        read_address(request.sender, "from")
    if request.subject is not UNSET:
        check_one_line(request.subject, "subject")
        if len(request.subject) > head.LINE_BYTES:
            raise BadRequest(f"subject is longer than {head.LINE_BYTES} characters. Shorten it.")
    if len(request.body or "") > LIMITS.body_chars:
        raise BadRequest(f"body is longer than {LIMITS.body_chars} characters. Attach it as a file.")
    added = request.add_attachment_paths if isinstance(request, UpdateDraft) else []
    if paths := [*(request.attachment_paths or []), *added]:
        if not context.audience.local_files:
            raise BadRequest("attachment_paths is only for callers on Maho's local socket. Leave it out.")
        check_paths(paths)


def subject_field(text: str) -> str:
    return head.subject(visible_text(text, []).strip())


def owns(account: Account, address: str) -> bool:
    return identity(address) in map(identity, account.addresses)


def sender_for(account: Account, given: str, default: str) -> Address:
    """The name is always the person's own choice."""
    address = read_address(given, "from").address if given else default
    if given and not owns(account, address):
        raise MailError(
            f"{quoted(given)} isn't an address of this account. It can be added as an alias in"
            " Settings > Features > Mail."
        )
    return Address(single_line(account.display_name, []), deliverable(address) or "")


def stamped(raw: bytes, sender: Address) -> bytes:
    """Each version of a draft is a mail of its own."""
    fields = {
        "From": head.people([sender] if sender.address else []),
        "Message-ID": head.new_message_id(sender.address),
        "Date": head.now(),
    }
    return head.with_fields(raw, fields)


def local_files(context: Context, paths: Sequence[str]) -> list[tuple[File, str]]:
    return read_files(paths, context.mailroom.profiles_root)
