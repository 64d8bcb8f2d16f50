"""Signing in, and telling a wrong password from a server that is just busy."""

from typing import Final

from imapclient import IMAPClient

from helper.accounts import sasl
from helper.accounts.account import Account
from helper.accounts.grants import Token
from helper.accounts.passwords import NeedsSignIn
from helper.api.errors import MailError
from helper.api.setup import Secret
from helper.imap.link import Link, LinkDown

# RFC 5530's reasons for refusing a sign-in that are no fault of the password.
_PASSING_REFUSALS: Final = ("[UNAVAILABLE]", "[LIMIT]", "[INUSE]", "[SERVERBUG]")


def sign_in(link: Link, account: Account, secret: Secret) -> None:
    host = link.server.host
    if any(character in account.user + secret.value for character in "\r\n\0"):
        raise NeedsSignIn("The user name or password holds a line break.")
    try:
        if isinstance(secret, Token):
            _by_token(link, account.user, secret)
        else:
            _by_password(link, account.user, secret.value)
    except IMAPClient.AbortError:
        raise
    except IMAPClient.Error as error:
        said = link.said(error)
        if setback := link.setback(error):
            raise setback from None
        if any(code in said.upper() for code in _PASSING_REFUSALS):
            raise LinkDown(f"{host} can't sign anyone in just now: {said}.") from None
        if isinstance(secret, Token):
            raise NeedsSignIn(
                f"{host} refused the sign-in with {secret.issuer.name} ({said}). Choose {account.user} there,"
                " and allow access to its mail."
            ) from None
        raise NeedsSignIn(
            f"{host} refused the user name or password ({said})."
            " Check both; some providers need an app password."
        ) from None


def _by_password(link: Link, user: str, password: str) -> None:
    # LOGIN takes only ASCII, and imaplib doesn't quote its user name.
    if link.offers("AUTH=PLAIN") or not (user + password).isascii():
        link.imap.authenticate("PLAIN", lambda _: sasl.plain(user, password).encode())
    else:
        link.imap.login(link.imap._quote(user), password)


def _by_token(link: Link, user: str, token: Token) -> None:
    if not link.offers("AUTH=XOAUTH2"):
        raise MailError(f"{link.server.host} offers no sign-in by OAuth. Check the IMAP host and port.")
    # A refusal comes as a second challenge, which wants an empty answer.
    answers = iter([sasl.xoauth2(user, token.value).encode()])
    link.imap.authenticate("XOAUTH2", lambda _: next(answers, b""))
