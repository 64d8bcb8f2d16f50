"""One-time codes and sign-in links."""

import re
import time
from collections.abc import Collection

from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS
from helper.api.reads import ExtractOtp, Otp
from helper.message.codes import find_code
from helper.message.hosts import is_within
from helper.operations.context import Context
from helper.operations.finding import find_mail
from helper.operations.view import View, gaps
from helper.store import arrivals
from helper.store.records import StoredMail


def extract_otp(context: Context, request: ExtractOtp) -> Otp:
    sender = _checked_sender(request.sender)
    if request.email_id:
        with context.views(context.copies(request.account_id)) as views:
            view, mail = find_mail(views, request.email_id)
            if sender and not _is_from(mail.sender, sender):
                return Otp(found=False, reason=f"That mail is not from {sender}.")
            answer = _look_in(view, mail) or Otp(
                found=False, reason="That mail holds no one-time code or sign-in link."
            )
            answer.incomplete = view.staleness()
            return answer

    since = max(0, int(time.time()) - request.max_age_s)
    after = None
    if request.after:
        with context.views(context.copies()) as views:
            after = _arrival(find_mail(views, request.after)[1])
    barren: set[tuple[str, int]] = set()
    for _ in context.attempts(request.wait_s):
        with context.views(context.copies(request.account_id)) as views:
            incomplete = gaps(views)
            for view, mail in newest_arrivals(views, [sender], since):
                if (after and _arrival(mail) <= after) or (view.account.id, mail.id) in barren:
                    continue
                # An unclear mail ends the search too: an older code would be a guess.
                if result := _look_in(view, mail):
                    result.incomplete = incomplete
                    return result
                barren.add((view.account.id, mail.id))

    which = f"from {sender or 'anyone'} in the last {request.max_age_s} s{' after that one' if after else ''}"
    if barren:
        reason = f"No code or sign-in link is in the newest mail {which} ({len(barren)} looked at)."
    else:
        reason = f"No mail has arrived {which}, outside Spam and Trash. Set wait_s to wait for it."
    return Otp(found=False, reason=reason, incomplete=incomplete)


def newest_arrivals(views: list[View], senders: Collection[str], since: int) -> list[tuple[View, StoredMail]]:
    found = [
        (view, mail)
        for view in views
        for sender in senders
        for mail in view.reader.mails(
            arrivals.latest(
                view.reader, since=since, sender=sender, skip_folders=view.own_folders, limit=LIMITS.otp_mails
            )
        )
        if not sender or _is_from(mail.sender, sender)
    ]
    return sorted(found, key=lambda pair: _arrival(pair[1]), reverse=True)


def _arrival(mail: StoredMail) -> tuple[int, int]:
    return mail.received, mail.content


def _is_from(address: str, sender: str) -> bool:
    if "@" in sender:
        return address == sender
    _, at, domain = address.rpartition("@")
    return bool(at) and is_within(domain, sender)


def _look_in(view: View, mail: StoredMail) -> Otp | None:
    parsed = view.reader.parsed(mail)
    finding = find_code(parsed.subject, parsed.body)
    if not (finding.code or finding.link or finding.ambiguous):
        return None
    row = view.row(mail)
    result = Otp(found=not finding.ambiguous, email_id=row["id"], sender=row["sender"], date=row["date"])
    if finding.ambiguous:
        result.reason = "That mail holds several codes, none likelier than the rest. Read it to choose."
    else:
        result.code, result.link = finding.code, finding.link
    return result


def _checked_sender(text: str) -> str:
    """A row's whole `from` is taken for its address."""
    sender = re.sub(r"^.*<([^<>]*)>$", r"\1", text.strip()[-1000:]).lower().removeprefix("@")
    if text and not re.fullmatch(r"[^\s@]+@[^\s@]+|[\w-]+(\.[\w-]+)+", sender):
        raise MailError(
            f"sender {quoted(text)} is neither an address nor a domain. Anyone can use a display name."
        )
    return sender
