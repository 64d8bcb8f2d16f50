"""The commands that name a folder: listing them, asking after them, opening one and making one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from imapclient import IMAPClient
from more_itertools import chunked

from helper.accounts.roles import UNSELECTABLE_FLAGS, assign_roles
from helper.imap import quirks
from helper.imap.commands import STATUS_ITEMS, read_statuses
from helper.imap.folder_names import name_of, readable
from helper.imap.link import Link, Refused
from helper.imap.responses import is_label
from helper.store.records import FolderSpec

# Few enough that the server never waits for us to read while we wait for it to.
_PIPELINED: Final = 100


@dataclass(frozen=True)
class Selected:
    uidvalidity: int
    exists: int
    uidnext: int | None
    modseq: int | None
    keywords: tuple[str, ...] = ()


class Folders:
    def __init__(self, link: Link, dialect: quirks.Dialect) -> None:
        self._link = link
        self._client = link.client
        self._dialect = dialect
        self._open: str | None = None

    def list_all(self) -> list[FolderSpec]:
        with self._link.talking():
            listed = self._client.list_folders()
        names: dict[tuple[str, ...], str | None] = {("INBOX",): "INBOX"}
        flags_of: dict[tuple[str, ...], list[str]] = {("INBOX",): []}
        for raw_flags, separator, spelt in listed:
            name = name_of(spelt) if isinstance(spelt, bytes) else spelt  # imapclient reads numbers itself.
            first, *rest = readable(name).split(separator.decode()) if separator else [readable(name)]
            parts = ("INBOX" if first.upper() == "INBOX" else first, *rest)
            flags = flags_of[parts] = [flag.decode(errors="replace").lower() for flag in raw_flags]
            names[parts] = None if UNSELECTABLE_FLAGS & set(flags) else name
        parents = {
            name: parts for parts, name in names.items() if name and "\\haschildren" in flags_of[parts]
        }
        for name, refusal in self._ask_statuses(list(parents), "(MESSAGES)").items():
            if quirks.is_deleted_parent(str(refusal)):
                names[parents[name]] = None
        self._link.take("STATUS")
        roles = assign_roles({parts: flags for parts, flags in flags_of.items() if names[parts]})
        kinds = {parts: self._dialect.kind_of(parts, flags_of[parts], roles.get(parts)) for parts in names}
        return [
            FolderSpec(parts, names[parts], roles.get(parts), kind)
            for parts, kind in kinds.items()
            if kind is not None
        ]

    def statuses(self, folders: Sequence[str]) -> dict[str, Selected]:
        """Many to a round trip. A status shows every change only with CONDSTORE, and of a closed folder."""
        if self._link.offers("CONDSTORE"):
            self._ask_statuses(folders, STATUS_ITEMS)
        return {name: Selected(*numbers) for name, numbers in read_statuses(self._link.take("STATUS"))}

    def select(self, folder: str, *, readonly: bool = False) -> Selected:
        self._open = None
        with self._link.talking():
            self._client.select_folder(folder, readonly=readonly)
        self._open = folder
        # The last of each, where imapclient takes the first, which may be late news of the folder before.
        said = {kind: answers[-1] for kind, answers in self._link.imap.untagged_responses.items()}
        self._link.imap.untagged_responses.clear()
        uidvalidity, exists, uidnext, modseq = (
            int(said[kind]) if kind in said else None
            for kind in ("UIDVALIDITY", "EXISTS", "UIDNEXT", "HIGHESTMODSEQ")
        )
        if uidvalidity is None or exists is None:
            raise Refused("The server gave no UIDVALIDITY or count.")
        keywords = tuple(filter(is_label, said.get("FLAGS", b"").decode(errors="replace")[1:-1].split()))
        modseq = modseq if modseq and self._link.offers("CONDSTORE") else None
        return Selected(uidvalidity, exists, uidnext, modseq, keywords)

    def create(self, parts: Sequence[str]) -> None:
        with self._link.talking():
            ((_, raw_separator, _), *_) = self._client.list_folders("", "INBOX") or [((), b"/", "")]
            separator = (raw_separator or b"").decode()
            if separator in parts[-1] if separator else len(parts) > 1:
                raise Refused(
                    f"{self._link.server.host} doesn't allow {separator or 'nesting'!r} in a folder's name."
                )
            self._client.create_folder(separator.join(parts))
            with suppress(IMAPClient.Error):  # Other clients show only subscribed folders.
                self._client.subscribe_folder(separator.join(parts))

    def _ask_statuses(self, folders: Sequence[str], items: str) -> dict[str, Refused]:
        """Returns the refusals, and leaves the answers with the link."""
        asked, refusals = [name for name in folders if name != self._open], {}
        for some in chunked(asked, _PIPELINED):
            tags = {
                name: self._link.begin("STATUS", self._client._normalise_folder(name), items) for name in some
            }
            for name, tag in tags.items():
                try:
                    self._link.finish(tag)
                except Refused as refusal:
                    refusals[name] = refusal
        return refusals
