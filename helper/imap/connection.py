"""One signed-in IMAP connection. Only this module knows imapclient, and where it must be reached past."""

import re
import select
import ssl
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final, Literal

from imapclient import IMAPClient

from helper.accounts.account import Account
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.roles import assign_roles
from helper.accounts.tls import explain, tls_context
from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS
from helper.api.setup import Secret
from helper.imap.commands import flag_names, read_copyuid, uid_set, uid_sets, with_literals
from helper.imap.responses import Fetched, read_fetches
from helper.store.records import FolderSpec, Listed
from helper.store.tasks import Change

_LISTING: Final = "(UID FLAGS RFC822.SIZE)"
_POLL_WITHOUT_IDLE_S: Final = 10
# RFC 5530's reasons for refusing a sign-in that are no fault of the password.
_PASSING_REFUSALS: Final = ("[UNAVAILABLE]", "[LIMIT]", "[INUSE]", "[SERVERBUG]")


class LinkDown(MailError):
    """The connection is of no more use."""


class Refused(MailError):
    """The server said no to one command."""


@dataclass(frozen=True)
class Selected:
    uidvalidity: int
    exists: int
    uidnext: int | None
    modseq: int | None


class Connection:
    def __init__(self, account: Account, password: Secret) -> None:
        assert account.imap
        self._server = server = account.imap
        self._password = password
        context = tls_context(account)
        with self._talking():
            self._client = IMAPClient(
                server.host,
                server.port,
                ssl=not server.starttls,
                ssl_context=context,
                timeout=LIMITS.network_timeout_s,
            )
        self._imap: Any = self._client._imap
        self._imap.debug = 0  # Or every line, mail included, is formatted for the log.
        try:
            with self._talking():
                self._sign_in(account.user, context)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(OSError):
            self._client.shutdown()

    def folders(self) -> list[FolderSpec]:
        with self._talking():
            listed = self._client.list_folders()
        names: dict[tuple[str, ...], str | None] = {("INBOX",): "INBOX"}
        flags_of: dict[tuple[str, ...], list[str]] = {("INBOX",): []}
        for raw_flags, separator, name in listed:
            first, *rest = name.split(separator.decode()) if separator else [name]
            parts = ("INBOX" if first.upper() == "INBOX" else first, *rest)
            flags = flags_of[parts] = [flag.decode(errors="replace").lower() for flag in raw_flags]
            names[parts] = None if {"\\noselect", "\\nonexistent"} & set(flags) else name
        roles = assign_roles({parts: flags for parts, flags in flags_of.items() if names[parts]})
        return [FolderSpec(parts, name, roles.get(parts)) for parts, name in names.items()]

    def select(self, folder: str, *, readonly: bool = False) -> Selected:
        with self._talking():
            said = self._client.select_folder(folder, readonly=readonly)
        self._imap.untagged_responses.clear()
        if b"UIDVALIDITY" not in said or b"EXISTS" not in said:
            raise Refused("The server gave no UIDVALIDITY or count.")
        modseq = said.get(b"HIGHESTMODSEQ") if self._client.has_capability("CONDSTORE") else None
        return Selected(said[b"UIDVALIDITY"], said[b"EXISTS"], said.get(b"UIDNEXT"), modseq or None)

    def list_positions(self, first: int, last: int) -> list[Listed]:
        """Positions hold still between such calls: RFC 3501 forbids EXPUNGE during a plain FETCH."""
        return self._listing("FETCH", f"{first}:{last}", _LISTING)

    def list_changes(self, modseq: int) -> list[Listed]:
        return self._listing("UID", "FETCH", "1:*", _LISTING, f"(CHANGEDSINCE {modseq})")

    def list_uids(self, uids: Sequence[int]) -> list[Listed]:
        return [mail for some in uid_sets(uids) for mail in self._listing("UID", "FETCH", some, _LISTING)]

    def change_flags(self, uids: Sequence[int], change: Change) -> None:
        for sign, names in (
            ("+", [*flag_names(change.set_flags, change.clear_flags), *change.add_labels]),
            ("-", [*flag_names(change.clear_flags, change.set_flags), *change.remove_labels]),
        ):
            if names:
                self._on_uids("STORE", uids, f"{sign}FLAGS.SILENT", f"({' '.join(names)})")

    @property
    def can_move(self) -> bool:
        return bool(self._client.has_capability("MOVE"))

    def transfer(
        self, command: Literal["MOVE", "COPY"], uids: Sequence[int], folder: str
    ) -> dict[int, tuple[int, int]]:
        """Where each landed, if the server says."""
        self._imap.untagged_responses.pop("COPYUID", None)
        self._on_uids(command, uids, self._client._normalise_folder(folder))
        answers = self._imap.untagged_responses.pop("COPYUID", ())
        return {uid: place for answer in answers for uid, place in read_copyuid(answer).items()}

    def delete(self, uids: Sequence[int]) -> None:
        """Without UIDPLUS they stay marked: a plain EXPUNGE would also purge what other clients marked."""
        self._on_uids("STORE", uids, "+FLAGS.SILENT", "(\\Deleted)")
        if self._client.has_capability("UIDPLUS"):
            self._on_uids("EXPUNGE", uids)

    def append(self, folder: str, raw: bytes, flags: int) -> tuple[int, int] | None:
        """Its UIDVALIDITY and UID, if the server says."""
        with self._talking():
            said = self._client.append(folder, raw, flag_names(flags, ~flags))
        found = re.search(rb"\[APPENDUID (\d{1,10}) (\d{1,10})\]", said, re.I)
        return (int(found[1]), int(found[2])) if found else None

    def holds_message_id(self, folder: str, message_id: str) -> bool:
        if not re.fullmatch(r"[!-~]+", message_id):  # imapclient would send a line break as a second command.
            return False
        self.select(folder, readonly=True)
        with self._talking():
            return bool(
                self._client.search(["UNDELETED", "HEADER", "Message-ID", f"<{message_id.strip('<>')}>"])
            )

    def search(self, criteria: str) -> set[int]:
        """UIDs in the open folder. imapclient fails on nested criteria that aren't ASCII."""
        first, *rest = with_literals(criteria if criteria.isascii() else f"CHARSET UTF-8 {criteria}")
        self._imap.untagged_responses.pop("SEARCH", None)
        with self._talking():
            tag = self._imap._command("UID", "SEARCH", first)
            for line in rest:
                if not self._may_go_on(tag):
                    break
                self._imap.send(line + b"\r\n")
            status, said = self._imap._command_complete("UID", tag)
            if status != "OK":
                raise IMAPClient.Error(said[0])
        answers = self._imap.untagged_responses.pop("SEARCH", ())
        return {int(word) for answer in answers for word in (answer or b"").split() if word.isdigit()}

    def create_folder(self, parts: Sequence[str]) -> None:
        with self._talking():
            ((_, raw_separator, _), *_) = self._client.list_folders("", "INBOX") or [((), b"/", "")]
            separator = (raw_separator or b"").decode()
            if separator in parts[-1] if separator else len(parts) > 1:
                raise Refused(
                    f"{self._server.host} doesn't allow {separator or 'nesting'!r} in a folder's name."
                )
            self._client.create_folder(separator.join(parts))
            with suppress(IMAPClient.Error):  # Other clients show only subscribed folders.
                self._client.subscribe_folder(separator.join(parts))

    def download(
        self, batches: Iterable[Sequence[int]], *, first_bytes: int | None = None
    ) -> Iterator[list[Fetched]]:
        """Asks for each batch before giving out the one before, so that the server works while we do.

        Mail that has gone meanwhile is left out. Read to the end, or close the connection.
        """
        items = f"(UID INTERNALDATE BODY.PEEK[]{f'<0.{first_bytes}>' if first_bytes else ''})"
        received = None
        for uids in batches:
            with self._talking():
                tag = self._imap._command("UID", "FETCH", uid_set(uids), items)
            if received is not None:
                yield received
            with self._talking():
                self._imap._command_complete("UID", tag)
            wanted = set(uids)
            received = [mail for mail in self._fetched() if mail.uid in wanted and mail.body is not None]
        if received is not None:
            yield received

    def wait_for_news(self, seconds: float) -> bool:
        """Whether the open folder changed. It ends with a round trip, so a dead link shows."""
        with self._talking():
            if self._has_news():
                return True
            if not self._client.has_capability("IDLE"):
                time.sleep(_POLL_WITHOUT_IDLE_S)
                self._imap.noop()
                return self._has_news()
            # imapclient's IDLE fails on news before the go-ahead, misses news sent with it, and spins at EOF.
            tag = self._imap._command("IDLE")
            if not self._may_go_on(tag):
                raise Refused("The server refused IDLE.")
            news = self._has_news() or self._take_buffered_line()
            if not news:
                select.select([self._client.socket()], [], [], seconds)
            self._imap.send(b"DONE\r\n")
            self._imap._command_complete("IDLE", tag)
            return news or self._has_news()

    def _sign_in(self, user: str, context: ssl.SSLContext) -> None:
        client, password = self._client, self._password.value
        if self._server.starttls:
            if not client.has_capability("STARTTLS"):
                raise MailError(f"{self._server} offers no STARTTLS, and Maho never signs in unencrypted.")
            client.starttls(context)
        if any(character in user + password for character in "\r\n\0"):
            raise NeedsSignIn("The user name or password holds a line break.")
        try:
            # LOGIN takes only ASCII, and imaplib doesn't quote its user name.
            if client.has_capability("AUTH=PLAIN") or not (user + password).isascii():
                self._imap.authenticate("PLAIN", lambda _: f"\0{user}\0{password}".encode())
            else:
                self._imap.login(self._imap._quote(user), password)
        except IMAPClient.AbortError:
            raise
        except IMAPClient.Error as error:
            said = self._server_text(error)
            if any(code in said.upper() for code in _PASSING_REFUSALS):
                raise LinkDown(f"{self._server.host} can't sign anyone in just now: {said}.") from None
            raise NeedsSignIn(
                f"{self._server.host} refused the user name or password ({said})."
                " Check both; some providers need an app password."
            ) from None
        if client.has_capability("CONDSTORE") and client.has_capability("ENABLE"):
            client.enable("CONDSTORE")

    def _may_go_on(self, tag: bytes) -> bool:
        """Waits for the server to ask for the rest of a command, or to answer it without."""
        while self._imap._get_response() is not None:
            if self._imap.tagged_commands[tag]:
                return False
        return True

    def _on_uids(self, command: str, uids: Sequence[int], *arguments: str | bytes) -> None:
        for some in uid_sets(uids):
            self._command("UID", command, some, *arguments)
            self._imap.untagged_responses.pop("FETCH", None)

    def _command(self, *words: str | bytes) -> None:
        with self._talking():
            status, said = self._imap._simple_command(*words)
            if status != "OK":
                raise IMAPClient.Error(said[0])

    def _listing(self, *words: str) -> list[Listed]:
        self._imap.untagged_responses.pop("FETCH", None)
        self._command(*words)
        return [Listed(m.uid, *m.flags, m.size) for m in self._fetched() if m.flags and m.size is not None]

    def _fetched(self) -> list[Fetched]:
        return list(read_fetches(self._imap.untagged_responses.pop("FETCH", ())))

    def _has_news(self) -> bool:
        return not self._imap.untagged_responses.keys().isdisjoint(("EXISTS", "EXPUNGE", "FETCH"))

    def _take_buffered_line(self) -> bool:
        link = self._client.socket()
        link.setblocking(False)
        try:
            return bool(self._imap.readline())
        except ssl.SSLWantReadError:
            return False
        finally:
            link.settimeout(LIMITS.network_timeout_s)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except IMAPClient.ReadOnlyError:  # imaplib counts it as a lost link.
            raise Refused("The folder is read-only on the server.") from None
        except (OSError, IMAPClient.AbortError) as error:
            raise LinkDown(explain(error, self._server)) from None
        except IMAPClient.Error as error:
            raise Refused(f"{self._server.host} said {self._server_text(error)}.") from None

    def _server_text(self, error: Exception) -> str:
        """Some servers repeat the command that they refuse."""
        said = error.args[0] if error.args else ""
        text = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        password = self._password.value
        escaped = password.replace("\\", "\\\\").replace('"', '\\"')
        return quoted(text.replace(escaped, "…").replace(password, "…").rstrip("."), 200)
