"""What comes before an account: finding its servers, and getting a grant. Their libraries load on use."""

from helper.accounts.account import checked_email
from helper.accounts.discovery.finding import known_servers
from helper.api.oauth import BeginOAuth, FinishOAuth, Granted, Invitation
from helper.api.setup import Discovered, DiscoverServers, Servers
from helper.operations.accounts import setting_up
from helper.operations.context import Context


def discover_servers(context: Context, request: DiscoverServers) -> Discovered:
    email = checked_email(request.email)
    setting_up.refuse_twin(context, email)
    return Discovered(known_servers(email) or look_up(email))


def look_up(email: str) -> Servers | None:
    from helper.accounts.discovery import network, search

    return search.search(email, network.INTERNET)


def begin_oauth(_context: Context, request: BeginOAuth) -> Invitation:
    from helper.accounts.oauth import invite

    return invite(request)


def finish_oauth(_context: Context, request: FinishOAuth) -> Granted:
    from helper.accounts.oauth import redeem

    return Granted(redeem(request).secret)
