"""A mail's header block, for those who ask to see it."""

from fast_mail_parser import parse_email

from helper.message.characters import single_line, visible_text
from helper.message.mime import header_fields, read_top


def raw_headers(raw: bytes) -> str:
    """The header block as written, folds and encoded words included, with `\\n` line ends."""
    return visible_text(read_top(raw, []).head.decode(errors="replace"), []).rstrip("\n")


def parsed_headers(raw: bytes) -> list[tuple[str, str]]:
    """Each header's name and decoded, single-line value, in the mail's order."""
    # One field at a time, because the library groups a block's fields by name.
    return [
        (single_line(name, []), single_line(values[0], []))
        for field in header_fields(read_top(raw, []).head)
        for name, values in parse_email(field, mode="metadata").headers.items()
    ]
