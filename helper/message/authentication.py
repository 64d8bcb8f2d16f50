"""Whether the person's own provider says that a mail passed DMARC.

Anyone can write an Authentication-Results header (RFC 8601), so the work is in telling the provider's from
the sender's. Servers add headers on top, and what the sender wrote lies below all of them.
"""

import re
from email.utils import getaddresses
from itertools import dropwhile, takewhile
from typing import Final, NamedTuple

from helper.message.asides import without_asides
from helper.message.domains import ascii_host
from helper.message.hosts import is_within
from helper.message.mime import header_fields, read_top

_RESULTS: Final = "authentication-results"
_RECEIVED: Final = "received"


class _Field(NamedTuple):
    name: str
    value: str


class _Provider(NamedTuple):
    """One that stamps all mail from outside, though not always above the hop that brought it in."""

    imap_domains: tuple[str, ...]
    # Its authserv-id is within one of these. "" is Microsoft's form, which has none.
    signs_as: tuple[str, ...]
    # It spreads its results over several headers.
    splits: bool = False


_PROVIDERS: Final = (
    _Provider(("gmail.com", "googlemail.com"), ("mx.google.com",)),
    _Provider(("office365.com", "outlook.com"), ("", "mx.microsoft.com")),
    _Provider(("yahoo.com", "aol.com"), ("yahoo.com", "aol.com")),
    _Provider(("mail.me.com",), ("icloud.com",), splits=True),
    _Provider(("fastmail.com", "messagingengine.com"), ("messagingengine.com",), splits=True),
)

_DMARC: Final = re.compile(r"\s*dmarc\s*(?:/\s*\d+\s*)?=\s*(\w*)(.*)", re.DOTALL)
_ANY_DMARC: Final = re.compile(r";\s*dmarc\b")
_HEADER_FROM: Final = re.compile(r"\sheader\s*\.\s*from\s*=\s*(\S+)")
_LMTP_HOP: Final = re.compile(r"from\s+\S+\s+by\s+\S+\s+with\s+lmtp")


def authenticated_sender(raw: bytes, imap_host: str) -> str:
    """The From address, in lower case, if the provider at `imap_host` vouches for its domain. Else ""."""
    fields = [_field(field) for field in header_fields(read_top(raw, []).head)]
    senders = getaddresses([field.value for field in fields if field.name == "from"])
    if len(senders) != 1 or senders[0][1].count("@") != 1:
        return ""
    address = senders[0][1]
    # A second verdict can only be one that the sender slipped in, and nothing says which is which.
    verdicts = [
        verdict for header in _own_results(fields, imap_host.lower()) for verdict in _verdicts(header)
    ]
    return address if verdicts == [("pass", [ascii_host(address.partition("@")[2])])] else ""


def _field(field: bytes) -> _Field:
    name, _, value = field.decode(errors="replace").partition(":")
    # Only ASCII is folded: the Kelvin sign's lower case is k.
    return _Field(name.strip().lower(), " ".join(value.encode().lower().decode().split()))


def _own_results(fields: list[_Field], imap_host: str) -> list[str]:
    for provider in _PROVIDERS:
        if any(is_within(imap_host, domain) for domain in provider.imap_domains):
            return _stamped_by(provider, fields)
    # Another server may add none, and pass on the sender's. Only a header's place shows whose it is.
    return _results_in(list(takewhile(lambda field: not _may_be_entry(field), fields)))


def _stamped_by(provider: _Provider, fields: list[_Field]) -> list[str]:
    from_topmost = dropwhile(lambda field: field.name != _RESULTS, fields)
    headers = _results_in(list(takewhile(lambda field: field.name != _RECEIVED, from_topmost)))

    def is_own(header: str) -> bool:
        return any(is_within(_authserv_id(header), domain) for domain in provider.signs_as)

    return list(takewhile(is_own, headers if provider.splits else headers[:1]))


def _results_in(fields: list[_Field]) -> list[str]:
    return [field.value for field in fields if field.name == _RESULTS]


def _may_be_entry(field: _Field) -> bool:
    """Whether this can be the hop at which the mail came in, and not its hand-over to the mailbox."""
    # The sender's greeting is part of the line, and could spell a hand-over in front of the true "by".
    is_hand_over = _LMTP_HOP.match(without_asides(field.value) or "") and field.value.count(" by ") <= 1
    return field.name == _RECEIVED and not is_hand_over


def _authserv_id(header: str) -> str:
    first = (without_asides(header) or "").partition(";")[0]
    return "" if "=" in first else first.strip().partition(" ")[0]


def _verdicts(header: str) -> list[tuple[str, list[str]]]:
    """Each DMARC result, with the domains that it is about."""
    plain = without_asides(header)
    # What the sender wrote may have opened a comment around the true result, or ended one before a false one.
    if plain is None or len(_ANY_DMARC.findall(header)) > len(_ANY_DMARC.findall(plain)):
        return [("unreadable", [])]
    return [
        (found[1], [ascii_host(domain) for domain in _HEADER_FROM.findall(found[2])])
        for found in map(_DMARC.match, plain.split(";"))
        if found
    ]
