"""The encrypted line to an IMAP server: imapclient, the imaplib beneath it, and what their failures mean."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from imapclient import IMAPClient

from helper.accounts.account import Account
from helper.accounts.redacting import without_secret
from helper.accounts.tls import explain, tls_context
from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS
from helper.api.setup import Secret
from helper.imap import quirks
from helper.imap.folder_names import Client
from helper.imap.responses import Fetched, read_fetches


class LinkDown(MailError):
    """The connection is of no more use."""


class Throttled(LinkDown):
    """The provider wants to be left alone for a while."""

    def __init__(self, text: str, seconds: float) -> None:
        super().__init__(text)
        self.seconds = seconds


class Refused(MailError):
    """The server said no to one command."""


class Link:
    """`secret` is kept out of every error."""

    def __init__(self, account: Account, secret: Secret) -> None:
        assert account.imap
        self.server = server = account.imap
        self._user, self._secret = account.user, secret
        context = tls_context(account, account.imap, secret)
        with self.talking():
            self.client = Client(
                server.host,
                server.port,
                ssl=not server.starttls,
                ssl_context=context,
                timeout=LIMITS.network_timeout_s,
            )
            self.peer: str = self.client.socket().getpeername()[0]
            # imaplib writes some commands in pieces, each of which would wait a round trip.
            self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.imap: Any = self.client._imap
        self.imap.debug = 0  # Or every line, mail included, is formatted for the log.
        self.imap.read = partial(_read_literal, self.imap.read)
        if server.starttls:
            with self.closed_on_failure(), self.talking():
                if not self.offers("STARTTLS"):
                    raise MailError(f"{server} offers no STARTTLS, and Maho never signs in unencrypted.")
                self.client.starttls(context)

    def close(self) -> None:
        with suppress(OSError):
            self.client.shutdown()

    def cut(self) -> None:
        """From any thread. Whoever waits on the link gets LinkDown."""
        with suppress(OSError):
            socket.socket.shutdown(self.client.socket(), socket.SHUT_RDWR)

    @contextmanager
    def closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def offers(self, capability: str) -> bool:
        return bool(self.client.has_capability(capability))

    def command(self, *words: str | bytes) -> None:
        self.finish(self.begin(*words))

    def begin(self, *words: str | bytes) -> bytes:
        """Sends a command without waiting for its answer, and returns its tag."""
        with self.talking():
            tag: bytes = self.imap._command(*words)
        return tag

    def finish(self, tag: bytes) -> None:
        with self.talking():
            status, said = self.imap._command_complete("the command", tag)
            if status != "OK":
                raise IMAPClient.Error(said[0])

    def may_go_on(self, tag: bytes) -> bool:
        """Waits for the server to ask for the rest of a command, or to answer it without."""
        while self.imap._get_response() is not None:
            if self.imap.tagged_commands[tag]:
                return False
        return True

    def take(self, kind: str) -> list[Any]:
        """The untagged responses of this kind that have come since the last call."""
        responses: list[Any] = self.imap.untagged_responses.pop(kind, [])
        return responses

    def finish_fetch(self, tag: bytes, into: list[Fetched]) -> None:
        """What came before a refusal is in the list too."""
        self.take("FETCH")  # Older news.
        read_line = self.imap.readline
        self.imap.readline = partial(read_fetches, read_line, self.imap.read, into)
        try:
            self.finish(tag)
        finally:
            self.imap.readline = read_line

    @contextmanager
    def talking(self) -> Iterator[None]:
        try:
            yield
        except IMAPClient.ReadOnlyError:  # imaplib counts it as a lost link.
            raise Refused("The folder is read-only on the server.") from None
        except OSError as error:
            raise LinkDown(explain(error, self.server)) from None
        except IMAPClient.AbortError as error:
            raise self.setback(error) or LinkDown(explain(error, self.server)) from None
        except IMAPClient.Error as error:
            raise self.setback(error) or Refused(f"{self.server.host} said {self.said(error)}.") from None

    def setback(self, error: Exception) -> LinkDown | None:
        """For a refusal that is no fault of the command or the password, and will pass."""
        said = self.said(error)
        if not (setback := quirks.setback_in(said)):
            return None
        text = f"{self.server.host} said {said}. {setback.meaning}"
        return Throttled(text, setback.rest_s) if setback.rest_s else LinkDown(text)

    def said(self, error: Exception) -> str:
        """Some servers repeat the command that they refuse."""
        said = error.args[0] if error.args else ""
        text = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        return quoted(without_secret(text, self._user, self._secret).rstrip("."), 200)


def _read_literal(read: Callable[[int], bytes], size: int) -> bytes:
    # Some servers list a mail as smaller than it is.
    if size > 2 * LIMITS.mail_bytes:
        raise IMAPClient.AbortError("it sent more than any mail may hold")
    return read(size)
