"""A part's file name, with what the library gets wrong put right."""

import re

from fast_mail_parser import parse_email, parse_email_tree

from helper.message.encoded_words import continued_name, decode_words, is_garbled, mask_words, unmask_words

# Repairs are slow, and each of a mail's many parts may ask for them.
_MOST_NAME_CHARS = 3_000
_QUOTED = re.compile(rb'(?<==)"[^"\n]*+"')


def filename_in(head: bytes, content_type: str, disposition: str) -> str:
    filename = _filename(head)
    # The library leaves an encoded word alone unless the sender put it in quotes.
    if "=?" in filename:
        filename = parse_email("Subject: " + filename.replace("\n", "")).subject
    # ISO-2022 that is cut between two characters turns into ASCII, with no sign of damage.
    if not is_garbled(filename) and "*=iso-2022" not in (content_type + disposition).lower():
        return filename
    if continued := continued_name(disposition if "name" in disposition.lower() else content_type):
        return continued
    written = unmask_words(_filename(mask_words(head)))
    return decode_words(written) if "=?" in written and len(written) <= _MOST_NAME_CHARS else filename


def _filename(head: bytes) -> str:
    # The library ends a parameter at a semicolon even inside quotes, so those pass through it as NULs.
    head = _QUOTED.sub(lambda quoted: quoted[0].replace(b";", b"\0"), head)
    return parse_email_tree(head, mode="metadata").filename.replace("\0", ";")
