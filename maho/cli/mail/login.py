"""`maho mail login` and `logout`: a token that nobody has to paste."""

import argparse
import os
import socket
import time
from http import HTTPStatus
from typing import TYPE_CHECKING, Final

from bridge.protocol import Json
from maho.cli.client import unreachable
from maho.cli.terminal import note, one_line
from maho.errors import MahoError
from maho.profile.login import DEFAULT_URL, Login, checked_url, store_login, stored_login
from maho.profile.paths import Profile

if TYPE_CHECKING:
    from bridge.endpoint import Reply

_POLL_S: Final = 1
_ANSWER_S: Final = 30


def configure_login(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(act=_log_in)
    parser.add_argument("url", nargs="?", metavar="URL", help=f"default: $MAHO_URL, or {DEFAULT_URL}")
    parser.add_argument("--name", help="what to call the token (default: after this machine)")


def configure_logout(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(act=_log_out)
    parser.add_argument("--force", action="store_true", help="forget it even if it can't be revoked now")


def _log_in(profile: Profile, options: argparse.Namespace) -> int:
    url = checked_url(options.url or os.environ.get("MAHO_URL") or DEFAULT_URL)
    earlier = stored_login(profile)
    begun = _post(Login(url, ""), "/api/login", {"name": options.name or f"Shell on {socket.gethostname()}"})
    if "secret" not in begun.body:
        raise MahoError(begun.problem)
    print(one_line(f"Your code: {begun.body['code']}"))
    note(f"Type it in Settings > Agents of the Maho at {url}, and tick what this login may do. Waiting…")
    store_login(profile, Login(url, _collect(url, begun.body["secret"])))
    print(f"Logged in. `maho mail` and `maho mcp` now use {url}, until `maho mail logout`.")
    if earlier:
        _try_to_revoke(earlier)
    if "MAHO_TOKEN" in os.environ:
        note("MAHO_TOKEN is set, and is used instead until you unset it.")
    return 0


def _collect(url: str, secret: str) -> str:
    while True:
        reply = _post(Login(url, ""), "/api/login/collect", {"secret": secret})
        if "token" in reply.body:
            return str(reply.body["token"])
        if reply.status == HTTPStatus.GONE:
            raise MahoError("The code has expired. Run `maho mail login` again.")
        if reply.status not in (HTTPStatus.ACCEPTED, HTTPStatus.TOO_MANY_REQUESTS):
            raise MahoError(reply.problem)
        time.sleep(max(_POLL_S, reply.retry_after_s))


def _log_out(profile: Profile, options: argparse.Namespace) -> int:
    try:
        if not (login := stored_login(profile)):
            note("Not logged in.")
            return 0
        _revoke(login)
    except MahoError as error:
        if not options.force:
            raise MahoError(f"{error} Still logged in: --force forgets the token unrevoked.") from None
        note("The token was not revoked. Revoke it in Settings > Agents.")
    profile.login_file.unlink()
    print("Logged out.")
    return 0


def _try_to_revoke(login: Login) -> None:
    try:
        _revoke(login)
    except MahoError:
        note(f"The login before, to {login.url}, was not revoked. Revoke it in Settings > Agents there.")


def _revoke(login: Login) -> None:
    reply = _post(login, "/api/logout", {})
    if reply.status not in (HTTPStatus.NO_CONTENT, HTTPStatus.UNAUTHORIZED):
        raise MahoError(reply.problem)


def _post(login: Login, path: str, body: Json) -> "Reply":
    from bridge.endpoint import Endpoint  # Every verb loads this module, and most need no HTTP.

    endpoint = Endpoint(*login)
    try:
        endpoint.require_maho()
        return endpoint.post(path, body, _ANSWER_S)
    except OSError as error:
        raise MahoError(unreachable(login.url, error)) from None
