"""`maho account add`: finds the servers, says who will get the secret, and signs in."""

import argparse
import asyncio
import getpass
import shlex
import sys
import threading
import webbrowser

from msgspec.structs import replace

from helper.api.frames import R_co, Request
from helper.api.oauth import issuer_for
from helper.api.setup import AddAccount, Advice, DiscoverServers, Secret, Servers
from maho.cli.offline import ask, open_for_accounts
from maho.cli.terminal import note
from maho.errors import MahoError
from maho.profile.oauth_clients import client_for
from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED, Settings
from maho.supervisor.authorising import authorise


def configure(add: argparse.ArgumentParser) -> None:
    add.set_defaults(verb=_add)
    add.add_argument("--email", required=True)
    add.add_argument(
        "--imap",
        default="",
        metavar="URL",
        help="imaps://HOST:PORT, or imap:// for STARTTLS (default: look up both servers)",
    )
    add.add_argument("--smtp", default="", metavar="URL", help="smtps://HOST:PORT, or smtp:// for STARTTLS")
    add.add_argument("--user", default="", help="the name to sign in with (default: the address)")
    add.add_argument("--name", default="", help="what to call the account (default: the address)")
    way = add.add_mutually_exclusive_group()
    way.add_argument(
        "--password-command",
        default="",
        metavar="CMD",
        help="prints the password (default: ask, or read stdin)",
    )
    way.add_argument("--oauth", action="store_true", help="sign in with Google or Microsoft, in a browser")
    add.add_argument(
        "--ca-file", default="", metavar="PEM", help="trust this authority instead of the system's"
    )
    add.add_argument("--no-check", action="store_true", help="add it without signing in first")


def _add(profile: Profile, options: argparse.Namespace) -> None:
    request = AddAccount(
        email=options.email,
        imap=options.imap,
        smtp=options.smtp,
        user=options.user,
        name=options.name,
        password_command=options.password_command,
        ca_file=options.ca_file,
        check=not options.no_check,
    )
    by_oauth, advice = options.oauth, Advice()
    with open_for_accounts(profile):
        if not request.imap:
            found = _discover(profile, request.email)
            advice = found.advice
            by_oauth = by_oauth or (advice.needs_oauth and not request.password_command)
            request = replace(
                request, imap=found.imap, smtp=request.smtp or found.smtp, user=request.user or found.user
            )
            note(f"Found in {found.source}: IMAP {request.imap}, SMTP {request.smtp or 'none'}")
            if not by_oauth:  # A token goes only to its issuer's hosts, whatever DNS says.
                if hint := f"{advice.text} {advice.url}".strip():
                    note(hint)
                _confirm_doubtful_hosts(found, request)
        if by_oauth:
            request = replace(request, password=_grant(profile, request))
        elif not request.password_command:
            request = replace(request, password=_read_password(advice.password_name))
        added = ask(profile, request)
    print(added.account_id)
    if added.memory_only:
        what = "sign-in" if by_oauth else "password"
        remedy = "set up a keyring" if by_oauth else "add the account with --password-command"
        note(
            f"There is no system keyring, so the {what} was not saved. Sign in under {MAIL_ENABLED.place}"
            f" each time Maho starts, or {remedy}."
        )


def _discover(profile: Profile, email: str) -> Servers:
    if found := ask(profile, DiscoverServers(email)).servers:
        return found
    raise MahoError(
        "Maho found no servers for that address. Check it and the network, or give --imap and --smtp, which"
        " the provider's help names."
    )


def _confirm_doubtful_hosts(found: Servers, request: AddAccount) -> None:
    if not found.doubtful_hosts:
        return
    doubt = (
        f"Only DNS, which can be forged, says that {' and '.join(found.doubtful_hosts)} may get the password."
    )
    if sys.stdin.isatty():
        print(f"{doubt} Is that your provider? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise MahoError("Nothing was added. Give --imap and --smtp, which the provider's help names.")
    else:
        given = {"--imap": request.imap, "--smtp": request.smtp, "--user": request.user}
        servers = shlex.join(word for option in given.items() if option[1] for word in option)
        raise MahoError(f"{doubt} If that is your provider, run this again with {servers}")


def _grant(profile: Profile, request: AddAccount) -> Secret:
    if not (issuer := issuer_for(request.imap)):
        raise MahoError("OAuth is only for the servers of Google and Microsoft. Sign in with a password.")
    settings = Settings(profile.settings_file)
    settings.require_readable()
    client = client_for(issuer, settings)

    async def ask_helper(question: Request[R_co]) -> R_co:
        return await asyncio.to_thread(lambda: ask(profile, question))

    return asyncio.run(authorise(ask_helper, client, request.email, _open))


def _open(url: str) -> None:
    note("Sign in at this address, in a browser on this computer:")
    note(url)
    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _read_password(name: str) -> Secret:
    return Secret(getpass.getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n"))
