"""What IMAP and SMTP alike send to sign in."""

from base64 import b64encode


def plain(user: str, password: str) -> str:
    return f"\0{user}\0{password}"


def xoauth2(user: str, token: str) -> str:
    return f"user={user}\1auth=Bearer {token}\1\1"


def encoded(text: str) -> str:
    return b64encode(text.encode(errors="replace")).decode()
