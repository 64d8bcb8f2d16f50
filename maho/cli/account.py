"""`maho account`: accounts, for scripts."""

import argparse
import getpass
import sys

import msgspec

from helper.api.reads import Accounts, ListAccounts
from helper.api.setup import AddAccount, RemoveAccount, Secret
from maho.cli.offline import ask, open_for_accounts
from maho.cli.terminal import print_table
from maho.profile.paths import Profile
from maho.profile.settings import MAIL_ENABLED


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(required=True)
    add = verbs.add_parser("add", help="add an IMAP account, while the profile is closed", allow_abbrev=False)
    add.set_defaults(verb=_add)
    add.add_argument("--email", required=True)
    add.add_argument("--imap", default="", metavar="URL", help="imaps://HOST:PORT, or imap:// for STARTTLS")
    add.add_argument("--smtp", default="", metavar="URL", help="smtps://HOST:PORT, or smtp:// for STARTTLS")
    add.add_argument("--user", default="", help="the name to sign in with (default: the address)")
    add.add_argument("--name", default="", help="what to call the account (default: the address)")
    add.add_argument(
        "--password-command",
        default="",
        metavar="CMD",
        help="prints the password (default: ask, or read stdin)",
    )
    add.add_argument(
        "--ca-file", default="", metavar="PEM", help="trust this authority instead of the system's"
    )
    add.add_argument("--no-check", action="store_true", help="add it without signing in first")

    listing = verbs.add_parser("list", help="list the accounts")
    listing.set_defaults(verb=_list)
    listing.add_argument("--json", action="store_true")

    remove = verbs.add_parser(
        "remove", help="remove an account's local copy and password, while the profile is closed"
    )
    remove.set_defaults(verb=_remove)
    remove.add_argument("account", help="its id, address or name")
    remove.add_argument(
        "--force", action="store_true", help="drop changes and drafts that the server hasn't got"
    )


def run(profile: Profile, options: argparse.Namespace) -> int:
    options.verb(profile, options)
    return 0


def _add(profile: Profile, options: argparse.Namespace) -> None:
    with open_for_accounts(profile):
        added = ask(
            profile,
            AddAccount(
                email=options.email,
                imap=options.imap,
                smtp=options.smtp,
                user=options.user,
                name=options.name,
                password=None if options.password_command else _read_password(),
                password_command=options.password_command,
                ca_file=options.ca_file,
                check=not options.no_check,
            ),
        )
    print(added.account_id)
    if added.memory_only:
        print(
            "There is no system keyring, so the password was not saved. Sign in under"
            f" {MAIL_ENABLED.place} each time Maho starts, or add the account with --password-command.",
            file=sys.stderr,
        )


def _read_password() -> Secret:
    return Secret(
        getpass.getpass("Password: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    )


def _list(profile: Profile, options: argparse.Namespace) -> None:
    result = ask(profile, ListAccounts()) if profile.mail_directory.exists() else Accounts([])
    if options.json:
        print(msgspec.json.encode(result).decode())
    elif result.accounts:
        print_table(
            ["ID", "NAME", "EMAIL", "MAILS", "UNREAD", "STATE"],
            [
                [
                    row.id,
                    row.name,
                    row.email,
                    row.messages,
                    row.unread,
                    f"error: {row.error}" if row.error else row.state,
                ]
                for row in result.accounts
            ],
        )
    else:
        print("No accounts yet. Add one with `maho account add` or `maho import`.", file=sys.stderr)


def _remove(profile: Profile, options: argparse.Namespace) -> None:
    with open_for_accounts(profile):
        ask(profile, RemoveAccount(options.account, options.force))
