"""Options that take a list, written as A,B. The bridge imports this, so it must load quickly."""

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
