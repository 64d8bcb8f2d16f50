"""A mail as the person reads it: whole, and with its styles and pictures."""

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.mail_page import GetInlinePicture, GetRemotePicture, MailPicture, ShowMail, ShownMail
from helper.api.reads import GetEmail
from helper.message.files import leaves
from helper.message.html.display import html_to_display
from helper.message.mime import read_tree
from helper.operations.context import Context
from helper.operations.finding import find_mail
from helper.operations.reads.reading import get_email


def show_mail(context: Context, request: ShowMail) -> ShownMail:
    email = get_email(context, GetEmail(request.email_id, max_chars=LIMITS.max_result_chars))
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        parsed, raw = view.reader.parsed(mail), view.reader.raw(mail)
    email.body = parsed.body
    html = None if parsed.defeats_parser else html_to_display(raw, remote_pictures=request.remote_pictures)
    return ShownMail(email, html)


def get_inline_picture(context: Context, request: GetInlinePicture) -> MailPicture:
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        raw = view.reader.raw(mail)
    for part in leaves(read_tree(raw, [])):
        if part.content_id == request.content_id:
            return _picture(part.type, part.content())
    raise MailError("The mail doesn't hold that picture.")


def get_remote_picture(_: Context, request: GetRemotePicture) -> MailPicture:
    # Imported late, so that the helper's start needn't wait for an HTTP client.
    from helper.accounts.public_web import fetch_picture

    media_type, content = fetch_picture(request.url)
    if not content:
        raise MailError("That picture can't be fetched.")
    return _picture(media_type, content)


def _picture(media_type: str, content: bytes) -> MailPicture:
    """The view tells any format but SVG from the bytes."""
    return MailPicture("image/svg+xml" if media_type.startswith("image/svg") else "image/png", content)
