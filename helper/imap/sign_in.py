"""Signing in, and telling a wrong password from a server that is just busy."""

from typing import Final

from imapclient import IMAPClient

from helper.accounts.account import Account
from helper.accounts.passwords import NeedsSignIn
from helper.api.setup import Secret
from helper.imap.link import Link, LinkDown

# RFC 5530's reasons for refusing a sign-in that are no fault of the password.
_PASSING_REFUSALS: Final = ("[UNAVAILABLE]", "[LIMIT]", "[INUSE]", "[SERVERBUG]")


def sign_in(link: Link, account: Account, secret: Secret) -> None:
    user, password, host = account.user, secret.value, link.server.host
    if any(character in user + password for character in "\r\n\0"):
        raise NeedsSignIn("The user name or password holds a line break.")
    try:
        # LOGIN takes only ASCII, and imaplib doesn't quote its user name.
        if link.offers("AUTH=PLAIN") or not (user + password).isascii():
            link.imap.authenticate("PLAIN", lambda _: f"\0{user}\0{password}".encode())
        else:
            link.imap.login(link.imap._quote(user), password)
    except IMAPClient.AbortError:
        raise
    except IMAPClient.Error as error:
        said = link.said(error)
        if setback := link.setback(error):
            raise setback from None
        if any(code in said.upper() for code in _PASSING_REFUSALS):
            raise LinkDown(f"{host} can't sign anyone in just now: {said}.") from None
        raise NeedsSignIn(
            f"{host} refused the user name or password ({said})."
            " Check both; some providers need an app password."
        ) from None
