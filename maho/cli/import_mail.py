"""`maho import`: a local account from an archive."""

import argparse

from rich.console import Console
from rich.progress import Progress

from helper.api.setup import ImportMail
from maho.cli.offline import ask, open_for_accounts
from maho.cli.terminal import inert, note
from maho.profile.paths import Profile


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", help="an mbox, a Maildir, or a folder of .eml files")
    parser.add_argument("--name", default="", help="the account to make or add to (default: the file's name)")
    parser.add_argument("--email", default="", help="whose mail it is (default: what the mail suggests)")


def run(profile: Profile, options: argparse.Namespace) -> int:
    console = Console(stderr=True)
    with (
        open_for_accounts(profile),
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Importing", total=None)
        result = ask(
            profile,
            ImportMail(options.path, options.name, options.email),
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    for reason in result.skipped:
        note(f"Skipped {reason}")
    account = f"{inert(result.name)} ({result.account_id})"
    print(f"{account}: {result.added:,} added, {result.already_there:,} already there.")
    return 0
