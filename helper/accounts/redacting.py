"""Takes a password or token out of a server's words, in each form in which it was sent."""

import re

from helper.accounts import sasl
from helper.api.setup import Secret


def without_secret(text: str, user: str, secret: Secret) -> str:
    plain = secret.value
    wrapped = (re.escape(sasl.encoded(form)) for form in (sasl.plain(user, plain), plain))
    # IMAP's LOGIN escapes some characters, and imaplib then quotes the refusal as Python would.
    escaped = "".join(rf"\\*{re.escape(character)}" for character in plain.replace("\\", "")) or r"\\+"
    text = re.sub("|".join([*wrapped, escaped]), "…", text)
    return re.sub(r"[A-Za-z0-9+/]{40,}=*", "…", text)  # A token in SASL's wrapping.
