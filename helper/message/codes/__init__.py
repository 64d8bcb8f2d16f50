"""Finding the one-time code, or else the sign-in link, in a mail."""

import unicodedata
from typing import Final

import msgspec

from helper.message.codes.links import likeliest_link
from helper.message.codes.typed import likeliest_codes

# Mail that exists to deliver a code comes to the point. Links get more room, being long themselves.
_SUBJECT_CHARS: Final = 500
_BODY_CHARS: Final = 20_000


class Finding(msgspec.Struct, frozen=True):
    code: str = ""
    link: str = ""
    ambiguous: bool = False


def find_code(subject: str, body: str) -> Finding:
    text = f"{subject[:_SUBJECT_CHARS]}\n\n{body[:_BODY_CHARS]}"
    codes = likeliest_codes(unicodedata.normalize("NFKC", text))
    if len(codes) > 1:
        return Finding(ambiguous=True)
    if codes:
        return Finding(code=codes[0])
    return Finding(link=likeliest_link(text, cut=len(body) > _BODY_CHARS))
