"""A header's comments and quoted strings, in which a sender may write anything."""

import re

_TOKEN = re.compile(r'\\.?|[()"]|[^\\()"]+', re.DOTALL)


def blank_asides(header: str) -> tuple[str, bool]:
    """Of equal length, with comments as spaces and strings as quote marks; and whether all marks pair up."""
    blanked: list[str] = []
    aside: list[str] = []
    depth, is_quoted, has_stray = 0, False, False
    for token in _TOKEN.findall(header):
        if token == '"' and not depth:
            is_quoted = not is_quoted
        elif token == "(" and not is_quoted:
            depth += 1
        elif token == ")" and depth:
            depth -= 1
        elif not aside:
            has_stray |= token == ")"
            blanked.append(token)
            continue
        aside.append(token)
        if not (depth or is_quoted):
            blanked.append(('"' if token == '"' else " ") * sum(map(len, aside)))
            aside.clear()
    return "".join(blanked + aside), not (aside or has_stray)


def without_asides(header: str) -> str | None:
    """None if one is unclosed."""
    blanked, is_sound = blank_asides(header)
    return blanked if is_sound else None
