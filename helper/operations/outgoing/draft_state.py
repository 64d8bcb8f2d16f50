"""Whether a draft may be changed or sent. Asked when a write is planned, and again when it commits."""

import sqlite3
from typing import Final

from helper.api.errors import MailError, quoted
from helper.api.flags import Role
from helper.api.ids import Kind
from helper.api.writes import Sent
from helper.operations.context import Context
from helper.store.copy import Copy
from helper.store.lookups import mails_with_ids
from helper.store.work import drafts, outbox

UNKNOWN_NOTE: Final = (
    "The server may or may not have taken the mail, so this draft will never be sent again. Tell the person"
    " to ask a recipient before writing again: the draft stays in Drafts and Sent may be empty either way."
)


class Draft:
    """A draft's id, which may be of a mail that is no longer a draft."""

    def __init__(self, context: Context, draft_id: str) -> None:
        account_id, self.mail = Kind.EMAIL.read(draft_id)
        copies = [copy for copy in context.copies() if copy.account.id == account_id]
        if not copies:
            raise Kind.EMAIL.unknown(draft_id)
        self.copy: Copy = copies[0]
        self.id = draft_id

    def record(self, context: Context, connection: sqlite3.Connection) -> drafts.Record:
        record = drafts.record_of(connection, self.mail)
        audience = context.audience
        if not audience.may_read and not (record.owner and record.owner == audience.agent):
            raise MailError(
                f"You saved no draft with the id {quoted(self.id)}. Without read access, only your own drafts"
                " can be changed or sent."
            )
        if record.replaced:
            raise MailError(f"The draft {quoted(self.id)} was replaced by an update. Use the newer draft.")
        return record

    def final_result(self, connection: sqlite3.Connection) -> Sent | None:
        """What came of sending it, if it has or may have gone out."""
        attempt = outbox.last_attempt(connection, self.mail)
        if attempt is None:
            return outbox.MAYBE_SENT if self._predates_lost_sends(connection) else None
        if attempt.under_way:
            raise MailError(
                f"The draft {quoted(self.id)} is being sent. Ask to send it again for the outcome."
            )
        if attempt.result:
            return None if attempt.result.outcome == "failed" else attempt.result
        if attempt.stage is outbox.Stage.RELEASED:
            return Sent(
                outcome="unknown", note=UNKNOWN_NOTE, reason="Maho stopped before the server's answer."
            )
        return None

    def is_on_server(self, context: Context) -> bool:
        with context.views([self.copy]) as (view,):
            return bool(view.reader.placed(view.reader.keys_of([self.mail]).values()))

    def folder(self, context: Context) -> int:
        """The Drafts folder that shows it."""
        with context.views([self.copy]) as (view,):
            key = view.reader.key_of(self.mail)
            for folder in [] if key is None else view.reader.homes(key):
                if folder.role == Role.DRAFTS:
                    return folder.id
        raise MailError(
            f"There is no draft {quoted(self.id)} in Drafts, so nothing was done. It may have been changed,"
            " moved or deleted; look in Drafts again."
        )

    def _predates_lost_sends(self, connection: sqlite3.Connection) -> bool:
        """One with a record is newer, or it would have been barred by name."""
        until = outbox.lost_until(connection)
        if until is None or drafts.record_of(connection, self.mail) != drafts.Record():
            return False
        with self.copy.reading() as reader:
            stored = mails_with_ids(reader, [self.mail])
        return any(mail.received <= until for mail in stored)
