"""Telling the windows when what they show is out of date."""

from helper.api.mail_page import AwaitChange, Revision
from helper.operations.context import Context


def await_change(context: Context, request: AwaitChange) -> Revision:
    return Revision(context.revision_after(request.since))
