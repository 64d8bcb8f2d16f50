"""Handing values to a statement."""

from collections.abc import Iterable
from typing import Final

import msgspec

# Binds a whole list to one parameter: f"WHERE key IN {EACH}", [each(keys)].
EACH: Final = "(SELECT value FROM json_each(?))"


def each(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()


class Parameters(dict[str, object]):
    """The named values of a statement that is built in pieces."""

    def bind(self, value: object) -> str:
        name = f"p{len(self)}"
        self[name] = value
        return f":{name}"
