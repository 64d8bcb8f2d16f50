"""Bytes in a named character set, as text."""

import re
from contextlib import suppress

from fast_mail_parser import parse_email

# The library knows only the web's character sets. Python's other codecs are named one family at a time,
# because some, such as `unicode_escape`, are no character sets.
_PYTHON_CHARSET = re.compile(r'charset="?((?:cp|ibm|ms)[0-9]{3,4}|iso-2022-kr)\b', re.IGNORECASE | re.ASCII)


def decode_text(content: bytes, parameters: str) -> tuple[str, bool]:
    """The text, and whether the character set in these Content-Type parameters is a known one."""
    # The library decodes character sets only for whole mails, so the content is dressed as one.
    head = b"Content-Type: text/plain;" + parameters.encode("ascii", "ignore").replace(b"\n", b"")
    mail = parse_email(b"%s\n\n%s" % (head, content))
    text = "".join(mail.text_plain)
    is_known = not any(warning.kind == "charset-fallback" for warning in mail.warnings)
    # As browsers do, it answers ISO-2022-KR with one replacement character.
    if (not is_known or text == "\ufffd") and (charset := _PYTHON_CHARSET.search(parameters)):
        with suppress(LookupError):
            return content.decode(charset[1], "replace"), True
    return text, is_known
