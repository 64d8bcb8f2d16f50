"""Spells out whatever in a text could hide, reorder or push away its neighbours."""

from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    import regex

# Each takes more room, and time, once it is spelt out.
_ODDITIES_IN_EXCERPT: Final = 5

_INVISIBLE: Final = r"[[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{DI}\u2800\ufffc\ufdd0-\ufdef]--[\t\n]]"
_SPACE: Final = r"[\t\p{Zs}]"
_RIGHT_TO_LEFT: Final = r"[\p{bc=R}\p{bc=AL}]"

# Where one invisible character is part of the spelling.
_SPELLING: Final = "|".join(
    [
        r"(?<=\p{ExtPict}|\p{EMod})(?:[\ufe0e\ufe0f]?\u200d(?=\p{ExtPict})|[\ufe0e\ufe0f])",
        r"(?<=[0-9#*])\ufe0f(?=\u20e3)",
        r"(?<=\U0001f3f4)\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f",
        r"(?<=\p{Han})\p{VS}",
        r"(?<=[\p{sc=Arabic}\p{ccc=9}])[\u200c\u200d]",
        rf"(?<=[{_RIGHT_TO_LEFT}&&\p{{L}}][\p{{P}} ]?)[\u200e\u200f\u061c]",
        r"[\u0600-\u0605\u06dd]",
    ]
)


@cache
def _pattern(gaps: str) -> "regex.Pattern[str]":
    # Imported and compiled late, so that the first window needn't wait for either.
    import regex

    return regex.compile(
        rf"(?={_INVISIBLE})(?:(?P<spelling>{_SPELLING})|(?P<invisible>{_INVISIBLE}+))"
        rf"|(?P<marks>(?:[\p{{M}}--\p{{DI}}][\u200c\u200d]?){{6,}})|{gaps}",
        regex.VERSION1,
    )


_IN_LINE: Final = rf"(?P<breaks>\n+)|(?P<spaces>{_SPACE}{{4,}})"
_IN_TEXT: Final = rf"(?P<blank>\n(?:{_SPACE}*+\n){{4,}}+)|(?P<spaces>{_SPACE}{{40,}})"


def reveal_line(text: str) -> str:
    return _pattern(_IN_LINE).sub(_spell_out, text).replace("\t", " ")


def reveal_text(text: str) -> str:
    """Keeps line breaks and indents."""
    return _pattern(_IN_TEXT).sub(_spell_out, text.replace("\r\n", "\n"))


def excerpt(text: str, most: int) -> str:
    """One line, which says how much it leaves out."""
    kept = text[:most]
    oddities = (match for match in _pattern(_IN_LINE).finditer(kept) if match.lastgroup != "spelling")
    if one_too_many := next(islice(oddities, _ODDITIES_IN_EXCERPT, None), None):
        kept = kept[: one_too_many.start()]
    line = reveal_line(kept)
    return line if kept == text else f"{line}… ⟦{len(text) - len(kept):,} more characters⟧"


def _spell_out(match: "regex.Match[str]") -> str:
    run = match[0]
    times = f" ×{len(run):,}" if len(run) > 1 else ""
    match match.lastgroup:
        case "invisible" if len(set(run)) == 1:
            return f"⟦U+{ord(run[0]):04X}{times}⟧"
        case "invisible":
            return f"⟦{len(run):,} invisible characters⟧"
        case "marks":
            return f"⟦{len(run):,} stacked marks⟧"
        case "breaks":
            return f"⟦↵{times}⟧"
        case "spaces":
            return f" ⟦{len(run):,} spaces⟧ "
        case "blank":
            lines = run.count("\n") - 1
            return f"\n⟦{lines:,} blank lines⟧\n"
        case _:
            return run
