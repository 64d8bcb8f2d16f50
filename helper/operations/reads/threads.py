"""Reading one thread."""

from typing import Final

from helper.api.errors import MailError
from helper.api.ids import Kind
from helper.api.reads import ListThread, Thread, ThreadEmail
from helper.message.quotes import QuoteRemover
from helper.operations.context import Context
from helper.operations.finding import find_mail, not_found
from helper.operations.paging import LEAST_TEXT_CHARS, Position, budget, chars, room_for_rows, text_that_fits
from helper.operations.reads.reading import warnings_about
from helper.operations.view import View, gaps

# How many mails before a page are looked at for the text that it quotes.
_QUOTE_REACH: Final = 50


def list_thread(context: Context, request: ListThread) -> Thread:
    with context.views(context.copies()) as views:
        view, keys = _find_thread(views, request)
        after = Position.read(request.cursor).key if request.cursor else -1
        first = sum(key <= after for key in keys)
        incomplete = gaps([view])
        room = room_for_rows(budget(request.max_chars), incomplete)

        quotes = QuoteRemover()
        for mail in view.reader.mails(keys[max(0, first - _QUOTE_REACH) : first]):
            quotes.add(view.reader.parsed(mail).body)
        emails: list[ThreadEmail] = []
        for key in keys[first:]:
            (mail,) = view.reader.mails([key])
            parsed = view.reader.parsed(mail)
            body = quotes.strip(parsed.body)
            quotes.add(parsed.body)
            warnings = warnings_about(view, mail, parsed, view.reader.homes(key))
            email = ThreadEmail(**view.row(mail), body="", truncated=True, warnings=warnings)
            email.body = text_that_fits(body, max(room - chars(email), LEAST_TEXT_CHARS))
            email.truncated = len(email.body) < len(body)
            room -= chars(email) + 1
            # Only a mail too long for a page of its own is cut.
            if emails and (email.truncated or room < 0):
                break
            emails.append(email)
    end = first + len(emails)
    next_cursor = Position(keys[end - 1], view.account.id).cursor if end < len(keys) else None
    return Thread(emails=emails, total=len(keys), next_cursor=next_cursor, incomplete=incomplete)


def _find_thread(views: list[View], request: ListThread) -> tuple[View, list[int]]:
    if request.email_id:
        view, mail = find_mail(views, request.email_id)
        return view, view.reader.thread(mail.thread)
    if not request.thread_id:
        raise MailError("Give thread_id or email_id.")
    account_id, link = Kind.THREAD.read(request.thread_id)
    for view in views:
        if view.account.id == account_id and (keys := view.reader.thread(link)):
            return view, keys
    raise not_found(views, Kind.THREAD, request.thread_id)
