"""Handing a mail to an SMTP server, always knowing whether it may have left."""

import smtplib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final, NamedTuple

from more_itertools import sliced

from helper.accounts.account import Server
from helper.accounts.redacting import without_secret
from helper.accounts.tls import explain
from helper.api.errors import MailError, quoted
from helper.api.limits import KIB, LIMITS
from helper.api.setup import Secret

# The time-out is for each write, so a slow link gets a large mail through.
_CHUNK_BYTES: Final = 64 * KIB
# Servers scan a mail before they answer, and giving up then leaves its fate unknown.
_VERDICT_S: Final = 4 * LIMITS.network_timeout_s
_FAREWELL_S: Final = 2


class Unconfirmed(MailError):
    """The server may have the whole mail. After any other MailError it doesn't."""


class Rejected(MailError):
    """The server won't take this mail. The text may quote it."""


class Delivery(NamedTuple):
    accepted: list[str]
    # Each address, with the server's answer.
    refused: dict[str, str]


class Session:
    def __init__(self, client: smtplib.SMTP, server: Server, user: str, secret: Secret) -> None:
        self._client = client
        self._server = server
        self._user, self._secret = user, secret

    def send(
        self, sender: str, recipients: Sequence[str], raw: bytes, before_final_dot: Callable[[], None]
    ) -> Delivery:
        """Every line of `raw` ends in CRLF. If `before_final_dot` raises, the mail doesn't go."""
        with explained(self._server):
            options = self._options([sender, *recipients], raw)
            self._expect(250, "the sender", self._client.docmd(f"MAIL FROM:<{sender}>{options}"))
            delivery = self._name_recipients(recipients)
            self._expect(354, "the mail", self._client.docmd("DATA"))
            for chunk in sliced(raw.replace(b"\n.", b"\n.."), _CHUNK_BYTES):
                self._client.send(chunk)
        before_final_dot()
        self._finish()
        return delivery

    def quit(self) -> None:
        self._wait_up_to(_FAREWELL_S)
        self._client.quit()

    def _options(self, addresses: Sequence[str], raw: bytes) -> str:
        options = f" SIZE={len(raw)}" if self._client.has_extn("size") else ""
        if not raw.isascii():
            self._require("8BITMIME", "mail with 8-bit content, such as some attached mails")
            options += " BODY=8BITMIME"
        if not ("".join(addresses).isascii() and raw[: raw.find(b"\r\n\r\n")].isascii()):
            self._require("SMTPUTF8", "an address or header that isn't ASCII")
            self._client.command_encoding = "utf-8"
            options += " SMTPUTF8"
        return options

    def _require(self, extension: str, what: str) -> None:
        if not self._client.has_extn(extension):
            raise Rejected(
                f"{self._server.host} lacks {extension}, so it can't take {what}. Change the draft."
            )

    def _name_recipients(self, recipients: Sequence[str]) -> Delivery:
        delivery = Delivery([], {})
        for address in recipients:
            reply = self._client.docmd(f"RCPT TO:<{address}>")
            if reply[0] in (250, 251):
                delivery.accepted.append(address)
            else:
                delivery.refused[address] = self._words(reply)
        if not delivery.accepted:
            answer = delivery.refused[recipients[0]]
            raise Rejected(f"{self._server.host} refused every recipient: {answer}. Check the addresses.")
        return delivery

    def _finish(self) -> None:
        try:
            self._wait_up_to(_VERDICT_S)
            reply = self._client.docmd(".")
        except OSError as error:
            raise Unconfirmed(explain(_cause(error), self._server)) from None
        if reply[0] // 100 not in (2, 4, 5):
            raise Unconfirmed(f"{self._server.host} gave an answer that makes no sense.")
        if reply[0] >= 400:
            raise self._refusal("the mail", reply)

    def _expect(self, code: int, what: str, reply: tuple[int, bytes]) -> None:
        if reply[0] != code:
            raise self._refusal(what, reply)

    def _refusal(self, what: str, reply: tuple[int, bytes]) -> MailError:
        return Rejected(f"{self._server.host} refused {what}: {self._words(reply)}.")

    def _words(self, reply: tuple[int, bytes]) -> str:
        text = f"{reply[0]} {reply[1].decode(errors='replace')}"
        return quoted(without_secret(text, self._user, self._secret), LIMITS.row_field_chars)

    def _wait_up_to(self, seconds: float) -> None:
        if self._client.sock:
            self._client.sock.settimeout(seconds)


@contextmanager
def explained(server: Server) -> Iterator[None]:
    try:
        yield
    except smtplib.SMTPResponseException as error:
        raise MailError(
            f"{server.host}:{server.port} turned Maho away (code {error.smtp_code}). Check the SMTP host and"
            " port, or try later."
        ) from None
    except OSError as error:
        raise MailError(explain(_cause(error), server)) from None


def _cause(error: OSError) -> OSError:
    """smtplib reports a time-out as a disconnection."""
    return error.__context__ if isinstance(error.__context__, TimeoutError) else error
