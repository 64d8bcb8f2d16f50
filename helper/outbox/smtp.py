"""Connecting to an account's SMTP server, and signing in."""

import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Final

from helper.accounts import sasl
from helper.accounts.account import Account, Server
from helper.accounts.credentials import Credentials
from helper.accounts.grants import Token
from helper.accounts.passwords import NeedsSignIn
from helper.accounts.tls import tls_context
from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.setup import Secret
from helper.outbox.smtp_session import Session, explained

# The machine's own name would be written into every mail's headers.
_OUR_NAME: Final = "[127.0.0.1]"


def server_of(account: Account) -> Server:
    if not account.imap:
        raise MailError("Imported mail has no server, so it can't send. Save the draft in another account.")
    if not account.smtp:
        raise MailError("This account has no SMTP server. One can be added in Settings > Features > Mail.")
    return account.smtp


@contextmanager
def session_for(account: Account, credentials: Credentials) -> Iterator[Session]:
    with ExitStack() as stack:
        yield credentials.sign_in(lambda secret: stack.enter_context(signed_in(account, secret)))


@contextmanager
def signed_in(account: Account, password: Secret) -> Iterator[Session]:
    server, user = server_of(account), account.user
    tls = tls_context(account, server, password)
    with explained(server):
        client = _connect(server, tls)
    with closing(client):
        with explained(server):
            if server.starttls:
                _start_tls(client, server, tls)
            _sign_in(client, server.host, user, password)
        session = Session(client, server, user, password)
        yield session
        with suppress(OSError):
            session.quit()


def _sign_in(client: smtplib.SMTP, host: str, user: str, secret: Secret) -> None:
    code = _authenticate(client, host, user, secret)
    # Its words are left out, as they may repeat what it was sent.
    if code // 100 == 5:
        remedy = (
            "The account's administrator may have turned SMTP off."
            if isinstance(secret, Token)
            else "Check the user name and password, and whether the provider needs an app password."
        )
        raise NeedsSignIn(f"The SMTP server {host} refused the sign-in (code {code}). {remedy}")
    if code != 235:
        raise MailError(f"The SMTP server {host} can't sign anyone in just now (code {code}). Try later.")


def _authenticate(client: smtplib.SMTP, host: str, user: str, secret: Secret) -> int:
    """smtplib's own login takes only ASCII passwords."""
    client.ehlo_or_helo_if_needed()
    offered = client.esmtp_features.get("auth", "").upper().split()
    if isinstance(secret, Token):
        # A refusal comes as a challenge, which wants an empty answer.
        mechanism, opening, answers = "XOAUTH2", sasl.xoauth2(user, secret.value), [""]
    elif "PLAIN" in offered:
        mechanism, opening, answers = "PLAIN", sasl.plain(user, secret.value), []
    else:
        mechanism, opening, answers = "LOGIN", "", [user, secret.value]
    if mechanism not in offered:
        way = "OAuth" if isinstance(secret, Token) else "password"
        raise MailError(f"{host} offers no sign-in by {way}. Check the SMTP host and port.")
    code, _ = client.docmd(f"AUTH {mechanism}", sasl.encoded(opening))
    for answer in answers:
        if code == 334:
            code, _ = client.docmd(sasl.encoded(answer))
    return code


def _connect(server: Server, tls: ssl.SSLContext) -> smtplib.SMTP:
    where, timeout = (server.host, server.port, _OUR_NAME), LIMITS.network_timeout_s
    if server.starttls:
        client = smtplib.SMTP(*where, timeout=timeout)
    else:
        client = smtplib.SMTP_SSL(*where, timeout=timeout, context=tls)
    assert client.sock
    # Or the final dot, which goes by itself, waits for the mail before it to be acknowledged.
    client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return client


def _start_tls(client: smtplib.SMTP, server: Server, tls: ssl.SSLContext) -> None:
    try:
        client.starttls(context=tls)
    except smtplib.SMTPNotSupportedError:
        raise MailError(
            f"{server.host}:{server.port} doesn't offer STARTTLS, and Maho sends nothing unencrypted."
            " Check the port, or choose TLS."
        ) from None
