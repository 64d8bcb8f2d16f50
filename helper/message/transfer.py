"""Undoes a part's transfer encoding, as far as damage allows."""

import binascii
import re
from contextlib import suppress

from helper.message import notices

# Repairs are slow, and each of a mail's many parts may ask for them.
_MOST_BASE64_PADDING = 10_000
_BASE64_CHUNK = re.compile(rb"[^=]++=*+")
_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))


def decode_transfer(encoded: bytes, encoding: str, warnings: list[str]) -> bytes:
    if "base64" in encoding.lower():
        return _decode_base64(encoded, warnings)
    return binascii.a2b_qp(encoded) if "quoted-printable" in encoding.lower() else encoded


def _decode_base64(encoded: bytes, warnings: list[str]) -> bytes:
    with suppress(binascii.Error):
        return binascii.a2b_base64(encoded.translate(None, b" \t\r\n"), strict_mode=True)
    # Some senders encode and pad a chunk at a time. Spaces stay in, so that a list's footer isn't a chunk.
    if encoded.count(b"=") <= _MOST_BASE64_PADDING:
        chunks = _BASE64_CHUNK.findall(encoded.translate(None, b"\r\n"))
        if len(chunks) > 1:
            with suppress(binascii.Error):
                return b"".join([binascii.a2b_base64(chunk, strict_mode=True) for chunk in chunks])
    warnings.append(notices.DAMAGED_ENCODING)
    digits = encoded.translate(None, _NOT_BASE64).partition(b"=")[0]
    whole = len(digits) - (len(digits) % 4 == 1)
    return binascii.a2b_base64(digits[:whole] + b"==")
