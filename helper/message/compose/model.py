"""What a draft is made of."""

from typing import Literal

from msgspec import Struct


class Recipe(Struct, frozen=True, omit_defaults=True):
    """The pieces of a draft's content, kept apart so that one can change. It is stored."""

    body: str
    format: Literal["text", "markdown"] = "text"
    signature: str = ""
    # The mail that it quotes or forwards inline.
    included: str = ""
    # Where each attachment came from, in order. The first `forwarded` belong to the forwarded mail.
    sources: tuple[str, ...] = ()
    forwarded: int = 0
