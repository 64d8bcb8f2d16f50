"""What a code can look like, whatever the words around it say."""

import re

CANDIDATE = re.compile(
    r"""
    (?: (?<![A-Za-z\d_@#/\\+%&=-]) | (?<=\b(?i:otp|pin)-) ) (?<![A-Za-z\d][.,]) (?<!\d[: ])
    (?: (?P<digits> \d(?:(?:\ \|\ |\ )\d){3,7} | \d{3}(?:-|\ \ ?)\d{3} | \d{4}[ -]\d{4} | \d\d\ \d\d\ \d\d )
      | (?:[A-Z]{1,2}-)? (?P<number> \d{4,10} )
      | [A-Z\d]{3,5} (?:-[A-Z\d]{3,5}){1,3}
      | (?=[A-Za-z]{0,11}\d) [A-Za-z\d]{4,12}
      | [A-Z]{4,10}
      | [a-z]{3,8} (?:-[a-z]{3,8}){2,4}
    )
    (?![A-Za-z\d_@/%=]|[.:]\d|,\d\d|(?!\.[A-Z][a-z])[.-][A-Za-z\d]{2}|\(\)|\ \d{3})
    """,
    re.VERBOSE,
)
_BOXES = re.compile(r"^[A-Z\d](?:\n\n?[A-Z\d]$){3,}", re.MULTILINE)


def join_boxes(prose: str) -> str:
    """A code drawn as a row of boxes arrives one character to a line."""
    return _BOXES.sub(lambda boxes: boxes[0].replace("\n", ""), prose)


def as_typed(match: re.Match[str]) -> str:
    digits = match["digits"] or match["number"]
    return "".join(str(int(digit)) for digit in digits if digit.isdecimal()) if digits else match[0]
