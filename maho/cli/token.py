"""`maho token`: tokens for HTTP, for scripts."""

import argparse
import time
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Final

import msgspec

from helper.api.errors import quoted
from helper.api.frames import Audience
from helper.api.reads import ListAccounts
from maho.agents.scopes import Scope
from maho.agents.tokens import PLACE, Tokens
from maho.cli import option_types
from maho.cli.offline import ask
from maho.cli.terminal import note, print_table
from maho.errors import MahoError, UsageError
from maho.profile.lock import open_profile
from maho.profile.paths import Profile
from maho.profile.settings import HTTP_ENABLED, Settings
from maho.profile.sockets import connect

_BROWSER_WAIT_S: Final = 10
_MAX_DAYS: Final = 36_500


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(required=True)
    create = verbs.add_parser("create", help="print a new token, while the profile is closed")
    create.set_defaults(verb=_create)
    create.add_argument(
        "--scopes", required=True, type=option_types.scopes, metavar="A,B", help=", ".join(Scope)
    )
    create.add_argument("--name", default="Unnamed token", help="what prompts and Activity call it")
    create.add_argument(
        "--accounts", type=option_types.names, metavar="A,B", help="ids, addresses or names (default: all)"
    )
    create.add_argument(
        "--days",
        type=partial(option_types.positive, most=_MAX_DAYS),
        help="how long it lasts (default: until it is revoked)",
    )

    listing = verbs.add_parser("list", help="list the tokens, without their secrets")
    listing.set_defaults(verb=_list)
    listing.add_argument("--json", action="store_true")

    revoke = verbs.add_parser("revoke", help="revoke a token at once, even while Maho runs")
    revoke.set_defaults(verb=_revoke)
    revoke.add_argument("token", help="its id, its name or the token itself")


def run(profile: Profile, options: argparse.Namespace) -> int:
    options.verb(profile, options)
    return 0


def _create(profile: Profile, options: argparse.Namespace) -> None:
    expires = int(time.time()) + options.days * 86_400 if options.days else None
    with open_profile(profile, instead=PLACE):
        accounts = None if options.accounts is None else _account_ids(profile, options.accounts)
        _, secret = _tokens(profile).create(options.name, options.scopes, accounts, expires)
    print(secret)
    if not Settings(profile.settings_file)[HTTP_ENABLED]:
        note(f"HTTP is off. Turn it on with `maho config set {HTTP_ENABLED.key} true`.")


def _account_ids(profile: Profile, names: list[str]) -> list[str]:
    """A name could pass to another account later, and an id can't."""
    if not names:
        raise UsageError("--accounts names no account. Name some, or leave it out for all.")
    ids: set[str] = set()
    for name in names:
        if not (called := ask(profile, ListAccounts(), audience=Audience((name,))).accounts):
            raise MahoError(f"There is no account {quoted(name)}. `maho account list` shows them.")
        ids.update(account.id for account in called)
    return sorted(ids)


def _list(profile: Profile, options: argparse.Namespace) -> None:
    _sync_browser(profile)
    tokens = _tokens(profile).all()
    if options.json:
        print(msgspec.json.encode({"tokens": tokens}, order="deterministic").decode())
    elif tokens:
        print_table(
            ["ID", "NAME", "SCOPES", "ACCOUNTS", "EXPIRES", "LAST USED"],
            [
                [
                    token.id,
                    token.name,
                    ",".join(sorted(token.scopes)),
                    "all" if token.accounts is None else ",".join(token.accounts) or "none",
                    "expired" if token.expired else _when(token.expires),
                    _when(token.last_used),
                ]
                for token in tokens
            ],
        )
    else:
        note("No tokens yet. Make one with `maho token create`.")


def _revoke(profile: Profile, options: argparse.Namespace) -> None:
    tokens = _tokens(profile)
    by_secret = tokens.use(options.token)
    named = [by_secret] if by_secret else [t for t in tokens.all() if options.token in (t.id, t.name)]
    if not named:
        raise MahoError("No token has that id, name or secret. `maho token list` shows them.")
    if len(named) > 1:
        ids = ", ".join(token.id for token in named)
        raise MahoError(f"Several tokens are named {quoted(options.token)}. Give one of their ids: {ids}.")
    tokens.revoke(named[0].id)
    _sync_browser(profile)


def _tokens(profile: Profile) -> Tokens:
    tokens = Tokens(profile.tokens_file)
    tokens.require_readable()
    return tokens


def _sync_browser(profile: Profile) -> None:
    """Returns once a running browser has read the file, and saved its times of last use there."""
    with suppress(FileNotFoundError, ConnectionError), connect(profile.tokens_socket) as link:
        link.settimeout(_BROWSER_WAIT_S)
        try:
            link.recv(1)
        except TimeoutError:
            raise MahoError("Maho is running but doesn't answer. Quit it, then try again.") from None


def _when(moment: int | None) -> str:
    return "never" if moment is None else f"{datetime.fromtimestamp(moment).astimezone():%Y-%m-%d %H:%M}"
