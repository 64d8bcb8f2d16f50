"""Finds the one-time code or the sign-in link in a mail."""

import re
import unicodedata
from typing import Final

from msgspec import Struct

from helper.message.codes.candidates import likeliest_codes
from helper.message.codes.links import sign_in_link

# Mail that carries a code says so early. Link addresses, which can be long, count only towards the first.
MAX_BODY_CHARS: Final = 100_000
MAX_PROSE_CHARS: Final = 10_000

_QUOTED_LINE = re.compile(r"\n>.*")
_ADDRESS = re.compile(r"<?(?:https?://|mailto:|tel:|www\.)[!-;=?-~]++>?")


class Finding(Struct, frozen=True):
    """At most one of the three is set."""

    code: str = ""
    link: str = ""
    # Several different codes are equally likely.
    ambiguous: bool = False


def find_code(subject: str, body: str) -> Finding:
    text = _QUOTED_LINE.sub("", f"{subject}\n{body[:MAX_BODY_CHARS]}")
    prose = unicodedata.normalize("NFKC", _ADDRESS.sub("", text)[:MAX_PROSE_CHARS])
    codes = likeliest_codes(prose)
    if len(codes) > 1:
        return Finding(ambiguous=True)
    return Finding(code=codes.pop()) if codes else Finding(link=sign_in_link(text))
