"""Which site a host belongs to."""

from contextlib import suppress
from functools import cache

import idna
from publicsuffixlist import PublicSuffixList

from helper.message.hosts import punycode


def ascii_host(host: str) -> str:
    """In lower case and punycode, as far as it is a valid name."""
    if not host.isascii():
        with suppress(UnicodeError):
            return punycode(host)
    return host.lower()


def site_of(host: str, *, known_suffix: bool = False) -> str:
    """The registrable domain, or "" for a public suffix. The list's private section counts."""
    return _suffixes().privatesuffix(ascii_host(host), accept_unknown=not known_suffix) or ""


def spellings(domain: str) -> set[str]:
    """An address may write a punycode domain either way."""
    try:
        return {domain, idna.decode(domain)}
    except UnicodeError:
        return {domain}


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()
