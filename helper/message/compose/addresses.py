"""Addresses that mail may be sent to. Whatever could be read in two ways is refused."""

import re
from collections.abc import Collection, Iterable
from email.utils import unquote
from typing import Final

from helper.api.errors import BadRequest, quoted
from helper.message.characters import single_line
from helper.message.hosts import punycode
from helper.message.model import Address

_ATOM: Final = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~\x80-\U0010ffff-]++"
_LOCAL_PART: Final = re.compile(rf"{_ATOM}(?>(?:\.{_ATOM})*)")
_NAMED: Final = re.compile(r'("(?:[^"\\]|\\.)*+"\s*+|[^<>]*+)<([^<>]*+)>')
# From RFC 5321.
_LOCAL_PART_BYTES: Final = 64
_ADDRESS_CHARS: Final = 254


def deliverable(address: str) -> str | None:
    """The address as it goes to a server, its domain in ASCII, or None if it is no address."""
    local, _, domain = address.rpartition("@")
    if len(address) > _ADDRESS_CHARS or single_line(address, []) != address or "=?" in local:
        return None
    if not _LOCAL_PART.fullmatch(local) or len(local.encode()) > _LOCAL_PART_BYTES:
        return None
    try:
        domain = punycode(domain)
    except UnicodeError:
        return None
    return f"{local}@{domain}" if "." in domain and not domain.endswith(".") else None


def read_address(text: str, field: str) -> Address:
    """One `name@example.com` or `Name <name@example.com>` from a caller."""
    check_one_line(text, field)
    name, address = "", text.strip()
    if named := _NAMED.fullmatch(address):
        name, address = named[1].strip(), named[2].strip()
    checked = deliverable(address)
    # Outside quotes, it is more likely a second address than a name.
    if checked is None or ("@" in name and name != address and not name.startswith('"')):
        raise BadRequest(
            f"{quoted(text)} in {field} is no email address. Give each one by itself, as name@example.com or"
            " Name <name@example.com>."
        )
    return Address(single_line(unquote(name), []), checked)


def read_addresses(texts: Iterable[str], field: str) -> list[Address]:
    return distinct(read_address(text, field) for text in texts)


def check_one_line(text: str, field: str) -> None:
    if "".join(text.splitlines()) != text:
        raise BadRequest(f"There is a line break in {field}. Write it on one line.")


def identity(address: str) -> str:
    """Equal for all spellings of one address."""
    return (deliverable(address) or address).lower()


def distinct(people: Iterable[Address], without: Collection[str] = ()) -> list[Address]:
    seen, kept = set(map(identity, without)), []
    for who in people:
        if (key := identity(who.address)) not in seen:
            seen.add(key)
            kept.append(who)
    return kept
