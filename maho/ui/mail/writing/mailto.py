"""mailto: links, as RFC 6068 has them."""

from collections import defaultdict
from typing import Final
from urllib.parse import unquote

from helper.api.letters import Letter
from maho.ui.widgets.text import one_line

_LINE_CHARS: Final = 2_000
_BODY_CHARS: Final = 20_000


def letter_from(url: str) -> Letter:
    """A link names recipients, a subject and a body. Attachments and every other header are ignored."""
    recipients, _, query = url.partition(":")[2].partition("#")[0].partition("?")
    # Not parse_qs, for which + is a space.
    fields = defaultdict(list, to=[unquote(recipients).lstrip("/")])
    for pair in query.split("&"):
        name, _, value = pair.partition("=")
        fields[unquote(name).lower()].append(unquote(value))
    to, cc, bcc = (
        one_line(", ".join(filter(None, fields[name])), _LINE_CHARS) for name in ("to", "cc", "bcc")
    )
    subject, body = ("".join(fields[name][:1]) for name in ("subject", "body"))
    lines = body[:_BODY_CHARS].splitlines()
    return Letter(to=to, cc=cc, bcc=bcc, subject=one_line(subject, 900), body="\n".join(lines))
