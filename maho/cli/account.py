"""`maho account`: accounts, for scripts."""

import argparse

import msgspec

from helper.api.reads import Accounts, ListAccounts
from helper.api.setup import RemoveAccount
from maho.cli import account_add
from maho.cli.offline import ask, open_for_accounts
from maho.cli.terminal import note, print_table
from maho.profile.paths import Profile


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(required=True)
    account_add.configure(
        verbs.add_parser("add", help="add an IMAP account, while the profile is closed", allow_abbrev=False)
    )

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
        note("No accounts yet. Add one with `maho account add` or `maho import`.")


def _remove(profile: Profile, options: argparse.Namespace) -> None:
    with open_for_accounts(profile):
        ask(profile, RemoveAccount(options.account, options.force))
