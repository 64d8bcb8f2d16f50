"""Carrying out an approved send, at most once."""

import secrets
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from helper.api.errors import MailError
from helper.api.flags import Flag, Role
from helper.api.writes import Commit, Sent
from helper.message.compose import head
from helper.operations import journalled
from helper.operations.context import Context
from helper.operations.outgoing.draft_state import UNKNOWN_NOTE, Draft
from helper.outbox import smtp
from helper.outbox.smtp_session import Delivery, Rejected, Unconfirmed
from helper.store.intake.entries import id_of
from helper.store.work import drafts, journal, outbox
from helper.store.work.tasks import Change, Expunge, Task, Upload

_FAILED_NOTE: Final = (
    "Nothing went out, and the draft is unchanged. It can be sent again once that is mended."
)


@dataclass(frozen=True)
class Dispatch:
    draft: Draft
    raw: bytes
    sender: str
    recipients: list[str]
    answers: int | None

    def carry_out(self, context: Context, _: Commit) -> Sent:
        draft, work = self.draft, self.draft.copy.work
        with work.reading() as connection:
            draft.record(context, connection)
            if result := draft.final_result(connection):
                return result
        is_refreshed = journalled.refresh_folder(context, draft.copy, draft.folder(context))
        if not is_refreshed and draft.is_on_server(context):
            return _failed("The IMAP server can't be asked whether the draft has changed. Try again later.")
        # Of two sends, or a send and an update, the first to get here wins.
        with work.transaction() as connection:
            draft.record(context, connection)
            if result := draft.final_result(connection):
                return result
            folder = draft.folder(context)
            outbox.begin(connection, draft.mail)
        context.mailroom.watchers.tell_followers()

        batch, result = journal.SEND_BATCH + secrets.token_hex(8), None
        try:
            result = self._transmit(context, folder, batch)
        except Unconfirmed as error:
            result = Sent(outcome="unknown", note=UNKNOWN_NOTE, reason=str(error))
        except Rejected as error:
            result = Sent(outcome="failed", note=_FAILED_NOTE, reason=str(error))
        except MailError as error:
            result = _failed(str(error))
        finally:
            # Unrecorded, the attempt still reads as what is safe at its stage.
            with suppress(sqlite3.Error), work.transaction() as connection:
                outbox.end(connection, draft.mail, result)
        if result.outcome == "sent":
            with suppress(sqlite3.Error):
                if not all(row.outcome for row in journalled.apply(context, draft.copy, batch)):
                    result.note += " Maho holds the copy for Sent until the IMAP server takes it."
        return result

    def _transmit(self, context: Context, folder: int, batch: str) -> Sent:
        copy, mail = self.draft.copy, self.draft.mail
        account = copy.account
        with smtp.session_for(account, context.mailroom.sign_ins.for_smtp(copy)) as session:
            sent_folder = journalled.folder_for(context, copy, Role.SENT)
            kept = head.with_fields(self.raw, {"Date": head.now()})
            tasks: list[Task] = [
                Upload(id_of(account, kept), sent_folder, 0, head.message_id(kept), unless_filed=True),
                Expunge(mail, folder),
            ]
            if self.answers:
                tasks.append(Change(self.answers, set_flags=Flag.ANSWERED.value))
            outgoing = head.with_fields(kept, {"Bcc": ""})
            result = _sent(session.send(self.sender, self.recipients, outgoing, self._release))
            # Before the goodbye, so that the time in which a crash loses the answer is short.
            try:
                with copy.work.transaction() as connection:
                    outbox.end(connection, mail, result)
                    drafts.retire(connection, mail, replaced=False)
                    journal.append(connection, batch, tasks, kept)
            except sqlite3.Error:
                result.note += (
                    " The disk failed, so the draft stays in Drafts and Sent gets no copy from Maho."
                )
        return result

    def _release(self) -> None:
        with self.draft.copy.work.transaction() as connection:
            if not outbox.release(connection, self.draft.mail):
                raise MailError("Another run of Maho has taken this send over.")


def _failed(cause: str) -> Sent:
    """For a cause that says nothing of the mail, and so is for any caller."""
    return Sent(outcome="failed", note=f"{cause} {_FAILED_NOTE}", reason=cause)


def _sent(delivery: Delivery) -> Sent:
    accepted, refused = delivery
    if not refused:
        return Sent(outcome="sent", note="The server took the mail for every recipient.", accepted=accepted)
    return Sent(
        outcome="sent",
        note=f"The server refused {len(refused)} of {len(accepted) + len(refused)} recipients, who won't get"
        " it. Tell the person. The others got it, so write anew to those who didn't.",
        reason=f"The server answered {next(iter(refused.values()))}.",
        accepted=accepted,
        refused=list(refused),
    )
