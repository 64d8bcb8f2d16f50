"""Reading options' values; a list is written as A,B. The bridge imports this, so it must load quickly."""

import argparse

from maho.agents.scopes import Scope, scopes_named
from maho.errors import MahoError


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def scopes(text: str) -> list[Scope]:
    try:
        return sorted(scopes_named(names(text)))
    except MahoError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive(text: str, most: int | None = None) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= (most or int(text)):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 {f'to {most}' if most else 'up'}")
    return int(text)
