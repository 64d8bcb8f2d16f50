"""Spelling and comparing the names of hosts."""


def punycode(host: str) -> str:
    """Raises UnicodeError if it is no valid name."""
    import idna  # Slow to load. The standard library's older rules would turn straße.de into another's name.

    return idna.encode(host, uts46=True).decode()


def is_within(host: str, domain: str) -> bool:
    return f".{host}".endswith(f".{domain}")
