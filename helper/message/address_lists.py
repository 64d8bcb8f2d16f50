"""The people in a field such as From or To."""

import re
from collections.abc import Iterator
from email.utils import unquote

from fast_mail_parser import PyAddress

from helper.message.asides import blank_asides
from helper.message.characters import single_line
from helper.message.encoded_words import blank_words, decode_words, is_garbled
from helper.message.mime import Part
from helper.message.model import Address

BRACKETED = re.compile(r"<([^<>]+)>")
_LIST_ITEM = re.compile(r"[^,;]+")
# It opens the field, and has no escapes.
_PLAIN_STRING = re.compile(r'^\s*+"[^"\\]*+"')
_OPENING_STRING = re.compile(r'^"(?:[^"\\]|\\.)*"')
# Comments and spaces may stand on either side of a dot or an `@`.
_WORD = re.compile(r"\S++(?:(?:(?<=[.@]) ++| ++(?=[.@]))\S++)*")
_COMMENT = re.compile(r"\(([^()]*+)\)")


def read_addresses(parsed: list[PyAddress], top: Part, field: str, warnings: list[str]) -> list[Address]:
    """`parsed` is the library's reading of it."""
    header = top.header(field)
    if not header:
        return []
    # The library gives up on a whole list for one bad item, and mishandles comments.
    has_comment = (header.endswith(")") and "<" not in header) or "(" in (parsed[0].address if parsed else "")
    if not parsed or has_comment or (field == "from" and _may_pose(top, header)):
        return _read_loosely(top, field, warnings)
    addresses = [
        Address(single_line(item.display_name or "", warnings), single_line(item.address, warnings))
        for item in parsed
    ]
    if not is_garbled(header):
        return addresses
    repaired = {item.address: item for item in _read_loosely(top, field, warnings)}
    return [repaired.get(item.address, item) if is_garbled(item.name) else item for item in addresses]


def _may_pose(top: Part, sender: str) -> bool:
    """Whether it has a comment or an odd string, from which the library might take the address."""
    return "(" in sender or ('"' in sender and '"' in _PLAIN_STRING.sub("", top.written_header("from")))


def _read_loosely(top: Part, field: str, warnings: list[str]) -> list[Address]:
    """Names are decoded after the field is taken apart, so that none can displace a written address."""

    def decoded(text: str) -> str:
        return single_line(decode_words(text), warnings) if "=?" in text else text

    written: list[Address] = []
    encoded: list[Address] = []
    for text, syntax in _items(single_line(top.written_header(field), warnings)):
        if found := _addresses_in(text, syntax):
            written += [
                Address(decoded(who.name), who.address if "@" in who.address else decoded(who.address))
                for who in found
            ]
        elif "=?" in text and "(" not in text:  # Some senders encode name and address together.
            encoded += [who for item in _items(decoded(text)) for who in _addresses_in(*item)]
    return written + encoded


def _items(header: str) -> Iterator[tuple[str, str]]:
    """Each as written, and with all blanked in which a bracket, comma or `@` means nothing."""
    syntax = blank_words(blank_asides(header)[0])
    return ((header[item.start() : item.end()], item[0]) for item in _LIST_ITEM.finditer(syntax))


def _addresses_in(text: str, syntax: str) -> list[Address]:
    def written(start: int, end: int) -> str:
        """Less its comments and spaces."""
        if " " not in syntax[start:end]:
            return text[start:end]
        pairs = zip(text[start:end], syntax[start:end], strict=True)
        return "".join([character for character, role in pairs if role != " "])

    if brackets := list(BRACKETED.finditer(syntax)):
        name = _OPENING_STRING.sub(lambda string: unquote(string[0]), text[: brackets[-1].start()].strip())
        return [Address(name.strip(), written(*brackets[-1].span(1)))]
    addresses = [written(*word.span()).strip("<>") for word in _WORD.finditer(syntax) if "@" in word[0]]
    name = " ".join(_COMMENT.findall(text)).strip()
    return [Address("" if position else name, address) for position, address in enumerate(addresses)]
