"""Finds the one-time code or the sign-in link in a mail."""

import re
import unicodedata

from msgspec import Struct

from helper.api.limits import LIMITS
from helper.message.codes.candidates import likeliest_codes
from helper.message.codes.links import sign_in_link
from helper.message.codes.shapes import join_boxes

# Empty cells and indents.
_ALIGNMENT = re.compile(r"(?<=\| ) \| |(?<=\n) +")
_QUOTED_LINE = re.compile(r"\n>.*")
_ADDRESS = re.compile(r"<?(?:https?://|mailto:|tel:|www\.)[!-;=?-~]++>?")


class Finding(Struct, frozen=True):
    """At most one of the three is set."""

    code: str = ""
    link: str = ""
    # Several different codes are equally likely.
    ambiguous: bool = False


def find_code(subject: str, body: str) -> Finding:
    # Mail that carries a code says so early. Link addresses, which can be long, are not prose.
    text = _ALIGNMENT.sub("", _QUOTED_LINE.sub("", f"{subject}\n{body[: LIMITS.otp_body_chars]}"))
    prose = unicodedata.normalize("NFKC", _ADDRESS.sub("", text)[: LIMITS.otp_prose_chars])
    codes = likeliest_codes(join_boxes(prose))
    if len(codes) > 1:
        return Finding(ambiguous=True)
    return Finding(code=codes.pop()) if codes else Finding(link=sign_in_link(text))
