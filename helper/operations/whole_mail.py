"""A mail with all of its bytes, which for a large one may mean a download."""

from typing import NamedTuple

from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS, MIB
from helper.message.model import ParsedMail
from helper.operations.context import Context
from helper.operations.finding import find_mail
from helper.store.copy import Copy
from helper.store.records import StoredMail, Trait
from helper.sync.orders import FetchWhole


class WholeMail(NamedTuple):
    copy: Copy
    stored: StoredMail
    parsed: ParsedMail
    raw: bytes


def whole_mail(context: Context, email_id: str) -> WholeMail:
    await_whole(context, email_id)
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, email_id)
        check_whole(mail, email_id)
        return WholeMail(context.copy(view.account.id), mail, view.reader.parsed(mail), view.reader.raw(mail))


def await_whole(context: Context, email_id: str) -> None:
    """Fetches a large mail that sync has left for last, if the server can be reached in time."""
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, email_id)
        if not mail.traits & Trait.UNFINISHED or view.sync.error:
            return
    with context.waiting():
        context.run_errand(view.account, FetchWhole(mail.key), LIMITS.large_mail_wait_s)


def check_whole(mail: StoredMail, email_id: str) -> None:
    if mail.traits & Trait.OVERSIZED:
        raise MailError(
            f"The mail {quoted(email_id)} is larger than {LIMITS.mail_bytes // MIB} MiB, so Maho holds"
            " only its start. Use another mail program for it."
        )
    if mail.traits & Trait.UNFINISHED:
        raise MailError(
            f"The large mail {quoted(email_id)} has not been downloaded yet. Check its account's state, then"
            " try again."
        )
