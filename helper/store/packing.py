"""A mail's parsed form and its source, as the columns `parsed` and `raw` hold them.

The one repeats much of the other, so as a rule both go into one zstd frame in `parsed`, and `raw` is empty.
A source that is mostly files or markup has its own frame, so that reading the text needn't unpack it.
"""

from typing import Final

import msgspec
import zstandard

from helper.api.limits import KIB
from helper.message.model import ParsedMail

_ROOM_FOR_HEADERS: Final = 8 * KIB

_encode: Final = msgspec.msgpack.Encoder().encode
_decode_mail: Final = msgspec.msgpack.Decoder(ParsedMail | tuple[ParsedMail, msgspec.Raw]).decode
_decode_source: Final = msgspec.msgpack.Decoder(tuple[msgspec.Raw, bytes]).decode


class Packer:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress

    def columns(self, mail: ParsedMail, source: bytes) -> tuple[bytes, bytes]:
        parsed = _encode(mail)
        if len(source) > 2 * len(parsed) + _ROOM_FOR_HEADERS:
            return self._compress(parsed), self._compress(source)
        return self._compress(_encode((msgspec.Raw(parsed), source))), b""


def mail_in(frame: bytes) -> ParsedMail:
    """From `parsed`, decompressed."""
    content: ParsedMail | tuple[ParsedMail, msgspec.Raw] = _decode_mail(frame)
    return content[0] if isinstance(content, tuple) else content


def source_in(frame: bytes) -> bytes:
    """From `parsed`, decompressed, where `raw` is empty."""
    return _decode_source(frame)[1]
