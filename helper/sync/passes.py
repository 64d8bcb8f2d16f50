"""One pass over an account's folders: what has changed in each, and then a stretch of old mail."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Final

from helper.api.errors import quoted
from helper.changes.sent_copies import remove_doubled_copies
from helper.imap.folder_sync import FolderSync
from helper.imap.link import Refused
from helper.imap.session import Session
from helper.store import listings, progress, traffic
from helper.store.folders import remove_folder
from helper.store.intake.mails import drop_placeless
from helper.store.records import Folder
from helper.store.work import journal
from helper.store.work.reflecting import awaited_folders
from helper.store.work.tasks import Upload

# Of every folder, before the old mail of any.
_NEWEST_FIRST: Final = 100


class Pass:
    def __init__(self, session: Session, backlog_s: float, on_listed: Callable[[Folder], None]) -> None:
        self._session = session
        self._writer = session.writer
        self._backlog_s = backlog_s
        self._on_listed = on_listed
        self._errors: dict[int, str] = {}
        self._capped = False

    def run(self) -> bool:
        """Returns whether the copy now holds all that the server hands over."""
        session, writer = self._session, self._writer
        present = session.list_folders()
        folders = [f for f in writer.reader.folders() if f.id in present and f.server_name is not None]
        unchanged = session.unchanged_among(folders)
        for folder in folders:
            if folder.id not in unchanged:
                self._attempt(folder, self._catch_up)
            self._on_listed(folder)
        self._remove_vanished_folders(present)
        with suppress(Refused):
            remove_doubled_copies(session)

        until = time.monotonic() + self._backlog_s
        finished = self._download_backlog({folder.id for folder in folders}, until)
        self._record_errors(folders)
        if not finished:
            session.pass_due.set()
        # Mail that left one folder during this pass may be in another that the pass had already been to.
        if settled := not session.pass_due.is_set():
            drop_placeless(writer)
        progress.mark_caught_up(writer, self._notice())
        return settled and not self._capped

    def _catch_up(self, folder: Folder) -> FolderSync:
        sync = self._session.survey(folder.id)
        if folder.uidvalidity == sync.uidvalidity and folder.listed_to is not None:
            self._session.download_arrivals(sync, folder.listed_to)
        else:
            above = listings.uid_below_newest(self._writer.reader, folder.id, sync.uidvalidity, _NEWEST_FIRST)
            sync.download(above=above, until=time.monotonic() + self._backlog_s)
        return sync

    def _download_backlog(self, folders: set[int], until: float) -> bool:
        """Returns whether there was time for it all."""

        def download(folder: Folder) -> FolderSync:
            sync = self._session.survey(folder.id)
            sync.download(until=until)
            return sync

        def may_go_on() -> bool:
            return not self._capped and time.monotonic() < until

        for folder in self._writer.reader.folders():
            if folder.id in folders and folder.missing and may_go_on():
                self._attempt(folder, download)
            self._session.drop_outdated(folder.id)
        for key in self._writer.reader.unfinished():
            if may_go_on():
                self._finish(key, until)
        return time.monotonic() < until

    def _finish(self, key: int, until: float) -> None:
        with suppress(Refused):
            for folder, sync in self._session.finish_large_mail(key, until):
                self._capped |= sync.capped
                if sync.withheld:
                    self._errors[folder.id] = _error(folder, "The server doesn't hand over a large mail.")

    def _attempt(self, folder: Folder, work: Callable[[Folder], FolderSync]) -> None:
        """Mail that moves meanwhile can fail one try, but hardly two."""
        for _ in range(2):
            try:
                sync = work(folder)
            except Refused as refusal:
                cause = str(refusal)
                continue
            self._capped |= sync.capped
            if not sync.withheld:
                self._errors.pop(folder.id, None)
                return
            cause = sync.complaint
        self._errors[folder.id] = _error(folder, cause)

    def _record_errors(self, folders: list[Folder]) -> None:
        rows = journal.refused(self._writer.work)
        refusals = {row.task.folder: row.reason for row in rows if isinstance(row.task, Upload)}
        for folder in folders:
            error = self._errors.get(folder.id)
            if not error and (reason := refusals.get(folder.id)):
                error = f"A mail for {quoted(folder.path)} is only in Maho, which keeps trying. {reason}"
            if error != folder.error:
                progress.mark_folder_error(self._writer, folder.id, error)

    def _remove_vanished_folders(self, present: set[int]) -> None:
        if suspects := self._vanished(present):
            # The list is as old as the pass, and a folder may have been made since.
            for folder_id in suspects & self._vanished(self._session.list_folders()):
                remove_folder(self._writer, folder_id)
                self._session.pass_due.set()

    def _vanished(self, present: set[int]) -> set[int]:
        """Those that the server doesn't list, or that have come to hold only other folders."""
        return {
            f.id
            for f in self._writer.reader.folders()
            if f.id not in present or (f.server_name is None and (f.messages or f.missing or f.error))
        } - awaited_folders(self._writer)

    def _notice(self) -> str | None:
        dialect, reader = self._session.connection.dialect, self._writer.reader
        if self._capped:
            moment = datetime.fromtimestamp(traffic.next_relief(reader)).astimezone()
            return (
                f"Older mail waits until {moment.isoformat(timespec='minutes')}, as {dialect.name} caps"
                " what may be downloaded in a day."
            )
        for folder in reader.folders():
            if (count := folder.messages + folder.missing) in dialect.folder_windows:
                return (
                    f"{quoted(folder.path)} may hold older mail: {dialect.name} can limit what IMAP shows of"
                    f" a folder to the newest {count:,}."
                )
        return None


def _error(folder: Folder, cause: str) -> str:
    return f"The folder {quoted(folder.path)} can't be synced; its copy is kept. {cause}"
