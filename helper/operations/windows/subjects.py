"""The subjects of the mail that an agent has read, for the window to show."""

from contextlib import suppress

from helper.api.errors import MailError
from helper.api.presence import Subjects, SubjectsOf
from helper.operations.context import Context
from helper.operations.finding import find_mail


def subjects_of(context: Context, request: SubjectsOf) -> Subjects:
    subjects = {}
    with context.views(context.copies()) as views:
        for email_id in request.email_ids:
            with suppress(MailError):
                subjects[email_id] = find_mail(views, email_id)[1].summary.subject
    return Subjects(subjects=subjects)
