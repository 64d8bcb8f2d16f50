"""One conversation with an SMTP server, which always knows whether the mail may have left."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Final, NamedTuple

from helper.accounts.account import Account, Server
from helper.accounts.credentials import Credentials
from helper.accounts.grants import Token
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.tls import explain, tls_context
from helper.api.errors import MailError, quoted
from helper.api.limits import KIB, LIMITS
from helper.api.setup import Secret

# The machine's own name would be written into every mail's headers.
_OUR_NAME: Final = "[127.0.0.1]"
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


def server_of(account: Account) -> Server:
    if not account.imap:
        raise MailError("Imported mail has no server, so it can't send. Save the draft in another account.")
    if not account.smtp:
        raise MailError(
            "This account has no SMTP server. The person can add one in Settings > Features > Mail."
        )
    return account.smtp


@contextmanager
def session_for(account: Account, credentials: Credentials) -> Iterator["Session"]:
    with ExitStack() as stack:
        yield credentials.sign_in(lambda secret: stack.enter_context(signed_in(account, secret)))


@contextmanager
def signed_in(account: Account, password: Secret) -> Iterator["Session"]:
    server = server_of(account)
    tls = tls_context(account, server, password)
    with _explained(server):
        client = _connect(server, tls)
    with closing(client):
        session = Session(client, server, password)
        with _explained(server):
            if server.starttls:
                _start_tls(client, server, tls)
            session.sign_in(account.user or account.email)
        yield session
        with suppress(OSError):
            session.quit()


class Session:
    def __init__(self, client: smtplib.SMTP, server: Server, password: Secret) -> None:
        self._client = client
        self._server = server
        self._secret = password

    def sign_in(self, user: str) -> None:
        code, host = self._authenticate(user), self._server.host
        # Its words are left out, as they may repeat what it was sent.
        if code // 100 == 5:
            remedy = (
                "The account's administrator may have turned SMTP off."
                if isinstance(self._secret, Token)
                else "Check the user name and password, and whether the provider needs an app password."
            )
            raise NeedsSignIn(f"The SMTP server {host} refused the sign-in (code {code}). {remedy}")
        if code != 235:
            raise MailError(f"The SMTP server {host} can't sign anyone in just now (code {code}). Try later.")

    def _authenticate(self, user: str) -> int:
        """smtplib's own login takes only ASCII passwords."""
        client, secret = self._client, self._secret
        client.ehlo_or_helo_if_needed()
        offered = client.esmtp_features.get("auth", "").upper().split()
        if isinstance(secret, Token):
            # A refusal comes as a challenge, which wants an empty answer.
            mechanism, opening, answers = "XOAUTH2", secret.xoauth2(user), [""]
        elif "PLAIN" in offered:
            mechanism, opening, answers = "PLAIN", f"\0{user}\0{secret.value}", []
        else:
            mechanism, opening, answers = "LOGIN", "", [user, secret.value]
        if mechanism not in offered:
            way = "OAuth" if isinstance(secret, Token) else "password"
            raise MailError(f"{self._server.host} offers no sign-in by {way}. Check the SMTP host and port.")
        code, _ = client.docmd(f"AUTH {mechanism}", _base64(opening))
        for answer in answers:
            if code == 334:
                code, _ = client.docmd(_base64(answer))
        return code

    def send(
        self, sender: str, recipients: Sequence[str], raw: bytes, before_final_dot: Callable[[], None]
    ) -> Delivery:
        """Every line of `raw` ends in CRLF. If `before_final_dot` raises, the mail doesn't go."""
        with _explained(self._server):
            options = self._options([sender, *recipients], raw)
            self._expect(250, "the sender", self._client.docmd(f"MAIL FROM:<{sender}>{options}"))
            delivery = self._name_recipients(recipients)
            self._expect(354, "the mail", self._client.docmd("DATA"))
            stuffed = raw.replace(b"\n.", b"\n..")
            for start in range(0, len(stuffed), _CHUNK_BYTES):
                self._client.send(stuffed[start : start + _CHUNK_BYTES])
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
        return quoted(text.replace(self._secret.value, "…"), LIMITS.row_field_chars)

    def _wait_up_to(self, seconds: float) -> None:
        if self._client.sock:
            self._client.sock.settimeout(seconds)


def _connect(server: Server, tls: ssl.SSLContext) -> smtplib.SMTP:
    where, timeout = (server.host, server.port, _OUR_NAME), LIMITS.network_timeout_s
    if server.starttls:
        return smtplib.SMTP(*where, timeout=timeout)
    return smtplib.SMTP_SSL(*where, timeout=timeout, context=tls)


def _start_tls(client: smtplib.SMTP, server: Server, tls: ssl.SSLContext) -> None:
    try:
        client.starttls(context=tls)
    except smtplib.SMTPNotSupportedError:
        raise MailError(
            f"{server.host}:{server.port} doesn't offer STARTTLS, and Maho sends nothing unencrypted."
            " Check the port, or choose TLS."
        ) from None


@contextmanager
def _explained(server: Server) -> Iterator[None]:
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


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()
