"""A mail as the person reads it: whole, and with its styles and pictures."""

from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.mail_page import GetInlinePicture, InlinePicture, ShowMail, ShownMail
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
        email.body, raw = view.reader.parsed(mail).body, view.reader.raw(mail)
    return ShownMail(email, html_to_display(raw, remote_pictures=request.remote_pictures))


def get_inline_picture(context: Context, request: GetInlinePicture) -> InlinePicture:
    with context.views(context.copies()) as views:
        view, mail = find_mail(views, request.email_id)
        raw = view.reader.raw(mail)
    for part in leaves(read_tree(raw, [])):
        if part.content_id == request.content_id:
            # The view tells a picture's format from its bytes.
            media_type = part.type if part.type.startswith("image/") else "image/png"
            return InlinePicture(media_type, part.content())
    raise MailError("The mail doesn't hold that picture.")
