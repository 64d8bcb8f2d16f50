"""Reading an autoconfig document, in the form that Thunderbird made common."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final, Literal
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from helper.accounts.account import Server, domain_of
from helper.accounts.discovery.finding import Finding
from helper.api.errors import MailError
from helper.api.limits import LIMITS

# Any other kind of socket is unencrypted.
_SCHEME_ENDINGS: Final = {"SSL": "s", "STARTTLS": ""}


def read_autoconfig(document: bytes, email: str, source: str) -> Finding | None:
    try:
        root = fromstring(document, forbid_dtd=True)
    except (ParseError, ValueError, LookupError):  # The last two are a DTD and an unknown encoding.
        return None
    imap, user = _best(root, "incomingServer", "imap", email)
    smtp, _ = _best(root, "outgoingServer", "smtp", email)
    return Finding(imap, smtp, source, user) if imap else None


def _best(
    root: Element, tag: str, protocol: Literal["imap", "smtp"], email: str
) -> tuple[Server | None, str]:
    """The first with TLS from the start, which RFC 8314 prefers, or else the first with STARTTLS."""
    offers = _offers(root.findall(f"emailProvider/{tag}[@type='{protocol}']"), protocol, email)
    return min(offers, key=lambda offer: offer[0].starttls, default=(None, ""))


def _offers(
    elements: list[Element], protocol: Literal["imap", "smtp"], email: str
) -> Iterator[tuple[Server, str]]:
    for element in elements:
        kind, host, port, user = (
            _filled(element.findtext(name, ""), email)
            for name in ("socketType", "hostname", "port", "username")
        )
        ending = _SCHEME_ENDINGS.get(kind.upper())
        if ending is not None and port.isdecimal() and user.isprintable() and len(user) <= LIMITS.user_chars:
            with suppress(MailError):
                yield Server.parse(f"{protocol}{ending}://{host}:{port}", protocol), user


def _filled(text: str, email: str) -> str:
    return (
        text.strip()
        .replace("%EMAILDOMAIN%", domain_of(email))
        .replace("%EMAILLOCALPART%", email.rpartition("@")[0])
        .replace("%EMAILADDRESS%", email)
    )
