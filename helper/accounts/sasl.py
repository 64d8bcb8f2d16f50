"""What IMAP and SMTP alike send to sign in, before it is put in base64."""


def plain(user: str, password: str) -> str:
    return f"\0{user}\0{password}"


def xoauth2(user: str, token: str) -> str:
    return f"user={user}\1auth=Bearer {token}\1\1"
