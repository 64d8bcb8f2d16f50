"""What comes of reading a file. The store keeps these."""

from typing import Final

from msgspec import Struct

from helper.api.limits import LIMITS, MIB

# Why a file gave no text. None of it quotes the file.
OTHER_TYPE: Final = "It is not a PDF, DOCX, XLSX, calendar, HTML, text or mail file."
ENCRYPTED: Final = "It is encrypted, or needs a password."
SCAN: Final = "It holds no text: it may be a scan, and Maho doesn't recognise text in pictures."
DAMAGED: Final = "It is damaged, or too complex to read."
EXPANDS: Final = f"It unpacks to more than {LIMITS.unpacked_bytes // MIB} MiB."
TOO_SLOW: Final = "Reading it takes too long."
TOO_HUNGRY: Final = f"Reading it takes more than {LIMITS.extraction_bytes // MIB} MiB of memory."

HIDDEN_TEXT: Final = "Hidden text, which a person opening this file wouldn't see, was removed."
UNCALCULATED: Final = "Some formulas were saved without their results, so their cells are blank here."


class Unreadable(Exception):
    """Its text is one of the reasons above."""


class Extract(Struct, omit_defaults=True):
    text: str = ""
    warnings: list[str] = []
    failure: str = ""
