"""`maho mcp`: the stdio bridge. Clients wait for it to start, so it imports little."""

import argparse
import time

from bridge import relay
from bridge.offline import Offline
from helper.api.limits import LIMITS
from maho.agents import identity
from maho.agents.preamble import LAUNCH_WAIT_S, preamble
from maho.agents.scopes import Scope
from maho.cli import option_types
from maho.errors import UsageError
from maho.profile.login import Login, chosen_login
from maho.profile.paths import Profile
from maho.profile.sockets import connect, is_served


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scopes", type=option_types.scopes, metavar="A,B", help=f"only these of {', '.join(Scope)}"
    )
    parser.add_argument(
        "--accounts",
        type=option_types.names,
        metavar="A,B",
        help="only these accounts: ids, addresses or names",
    )
    parser.add_argument("--launch", action="store_true", help="start the browser if it isn't running")


def run(profile: Profile, options: argparse.Namespace) -> int:
    login = chosen_login(profile)
    return _over_http(profile, options, login) if login else _over_socket(profile, options)


def _over_socket(profile: Profile, options: argparse.Namespace) -> int:
    launched = options.launch and not is_served(profile.agent_socket)
    if launched:
        from maho.profile.launch import launch

        launch(profile, "--headless")
    return relay.run(
        lambda: connect(profile.agent_socket),
        _offline,
        preamble=preamble(
            options.scopes, options.accounts, time.time() + LAUNCH_WAIT_S if options.launch else 0
        ),
        wait_for_start_s=LAUNCH_WAIT_S if launched else 0,
        max_line_bytes=LIMITS.request_bytes,
    )


def _over_http(profile: Profile, options: argparse.Namespace, login: Login) -> int:
    from bridge import gateway
    from bridge.endpoint import Endpoint
    from maho.cli.client import ensure_started, unreachable

    if options.scopes is not None or options.accounts is not None:
        raise UsageError(
            "--scopes and --accounts narrow the socket, but MAHO_TOKEN or a stored login is in use, and a"
            " token has its own. Leave them out, or unset MAHO_TOKEN and run `maho mail logout`."
        )
    if options.launch:
        ensure_started(profile, login)
    return relay.run(
        lambda: gateway.connect(Endpoint(*login), _offline),
        _offline,
        away=unreachable(login.url),
        max_line_bytes=LIMITS.request_bytes,
    )


def _offline() -> Offline:
    return Offline(
        identity.SERVER_INFO, identity.INSTRUCTIONS, identity.STATUS_TOOL, identity.STATUS_WHILE_AWAY
    )
