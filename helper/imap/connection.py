"""One signed-in IMAP connection. Only this module knows imapclient, and where it must be reached past."""

import select
import ssl
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final

from imapclient import IMAPClient

from helper.accounts.account import Account
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.roles import assign_roles
from helper.accounts.tls import explain, tls_context
from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS
from helper.api.setup import Secret
from helper.imap.responses import Fetched, read_fetches
from helper.store.records import FolderSpec, Listed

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

    def examine(self, folder: str) -> Selected:
        """Read-only, so that nothing Maho reads is marked as read."""
        with self._talking():
            said = self._client.select_folder(folder, readonly=True)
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
                tag = self._imap._command("UID", "FETCH", _uid_set(uids), items)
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
            while self._imap._get_response() is not None:
                if self._imap.tagged_commands[tag]:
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
            raise NeedsSignIn(f"{self._server.host} refused the user name or password: {said}.") from None
        if client.has_capability("CONDSTORE") and client.has_capability("ENABLE"):
            client.enable("CONDSTORE")

    def _listing(self, command: str, *arguments: str) -> list[Listed]:
        with self._talking():
            status, said = self._imap._simple_command(command, *arguments)
            listing = [
                Listed(m.uid, *m.flags, m.size) for m in self._fetched() if m.flags and m.size is not None
            ]
            if status != "OK":
                raise IMAPClient.Error(said[0].decode(errors="replace"))
        return listing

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
        return quoted(text.replace(escaped, "…").replace(password, "…"), 200)


def _uid_set(uids: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for uid in sorted(uids):
        if runs and runs[-1][1] == uid - 1:
            runs[-1][1] = uid
        else:
            runs.append([uid, uid])
    return ",".join(str(first) if first == last else f"{first}:{last}" for first, last in runs)
