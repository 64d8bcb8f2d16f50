"""An account, as the person set it up."""

import hashlib
import re
from typing import Literal, Self
from urllib.parse import urlsplit

from msgspec import Struct

from helper.api.errors import MailError, quoted
from helper.message.hosts import punycode

_PORTS = {"imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}
_ADDRESS = re.compile(
    r"""(?P<name>[^@<>]*<)? (?:mailto:)?
    (?P<address>[^\s@<>,;:"()]+ @ [^\s@<>,;:"()/\\.]+ (?:\.[^\s@<>,;:"()/\\.]+)*)
    (?(name)>) \.?""",
    re.I | re.X,
)


class Server(Struct, frozen=True):
    """Always encrypted: from the first byte, or else by STARTTLS."""

    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str, protocol: Literal["imap", "smtp"]) -> Self:
        text = text.strip()
        try:
            url = urlsplit(text if "://" in text else f"//{text}")
            scheme = url.scheme or (protocol if url.port == _PORTS[protocol] else f"{protocol}s")
            host = _in_ascii(url.hostname or "")
            if scheme in (protocol, f"{protocol}s") and re.fullmatch(r"[\w.:-]+", host) and "@" not in text:
                return cls(scheme, host, url.port or _PORTS[scheme])
        except ValueError:
            pass
        # Not quoted back, as people put passwords in addresses.
        raise MailError(
            f"That is no {protocol.upper()} server address. Write {protocol}s://HOST:PORT for TLS, or"
            f" {protocol}://HOST:PORT for STARTTLS, with no user name or password."
        )

    @property
    def starttls(self) -> bool:
        return not self.scheme.endswith("s")

    def __str__(self) -> str:
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


class Account(Struct, frozen=True, kw_only=True):
    # Both are given when the account is created.
    id: str = ""
    # Keys the hashes that ids are made of, so that no sender can predict or collide them.
    id_key: bytes = b""
    name: str
    email: str
    # None for imported mail.
    imap: Server | None = None
    smtp: Server | None = None
    user: str = ""
    password_command: str = ""
    # Its secret is a grant.
    uses_oauth: bool = False
    # It was added with no secret. Nothing connects until the person has signed in.
    awaits_sign_in: bool = False
    ca_file: str = ""
    # From agents.
    hidden: bool = False
    display_name: str = ""
    signature: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def addresses(self) -> set[str]:
        return {address.lower() for address in (self.email, *self.aliases) if address}

    def is_called(self, text: str) -> bool:
        return text.strip().casefold() in {self.id, self.email.casefold(), self.name.casefold()} - {""}

    def hash(self, data: bytes) -> int:
        """60 bits."""
        return int.from_bytes(hashlib.blake2b(data, key=self.id_key, digest_size=8).digest()) >> 4


def checked_email(text: str) -> str:
    """Also as it is pasted: after a name, from a link, or from the end of a sentence."""
    found = _ADDRESS.fullmatch(text := text.strip())
    if not (found and text.isprintable()):
        raise MailError(f"{quoted(text)} is no email address. Write it as name@example.com.")
    return found["address"]


def domain_of(email: str) -> str:
    """As DNS spells it. Empty if it is no name that could be looked up."""
    try:
        domain = _in_ascii(email.rpartition("@")[2]).removesuffix(".")
    except UnicodeError:
        return ""
    return domain if re.fullmatch(r"([a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]+", domain) else ""


def _in_ascii(host: str) -> str:
    if host.isascii():
        return host.encode("idna").decode().lower()  # It refuses empty and overlong labels.
    return punycode(host)
