"""Taking an account away."""

from helper.accounts import passwords
from helper.api.errors import MailError
from helper.api.frames import Done
from helper.api.setup import RemoveAccount
from helper.operations.context import Context
from helper.store.copy import Copy
from helper.store.work import journal
from helper.store.work.outbox import is_sending


def remove_account(context: Context, request: RemoveAccount) -> Done:
    copy = context.copy(request.account or " ")
    if not request.force:
        refuse_unsent_work(copy)
    context.mailroom.remove(copy)
    if copy.account.imap and not copy.account.password_command:
        passwords.forget(copy.account)
    return Done()


def unsent(copy: Copy) -> int:
    return len(journal.pending(copy.work)) + is_sending(copy.work)


def refuse_unsent_work(copy: Copy) -> None:
    if unsent(copy):
        raise MailError(
            "The account has changes or drafts that its server hasn't got. Let Maho reach it first, or"
            " drop them with `maho account remove --force` or in Settings."
        )
