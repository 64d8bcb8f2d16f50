"""The `maho` command. Each subcommand is a module, imported only when it runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Final

from helper.api.errors import MailError
from maho.errors import MahoError, UsageError
from maho.profile.paths import Profile

# The module and the summary. A module has `configure(parser)` and `run(profile, options)`.
COMMANDS: Final = {
    "demo": ("demo", "try Maho on made-up mail"),
    "mcp": ("mcp", "connect an MCP client to the browser, over stdio"),
    "mail": ("mail", "search, read, tidy and send mail, through the browser's gates"),
    "config": ("config", "get and set settings"),
    "account": ("account", "add, list and remove mail accounts"),
    "token": ("token", "create, list and revoke tokens for HTTP"),
    "import": ("import_mail", "make a local account from an mbox, a Maildir or .eml files"),
    "doctor": ("doctor", "find what keeps an agent from the mail"),
    "desktop": ("desktop", "put Maho in the application menu, on Linux"),
    "completion": ("completion", "print a completion script for bash, zsh or fish"),
}


def shared_options() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(prog="maho", add_help=False, allow_abbrev=False)
    shared.add_argument(
        "--profile", metavar="NAME", help="the profile to use (default: $MAHO_PROFILE, or default)"
    )
    return shared


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            _flush_output()
    except BrokenPipeError:  # As in `| head`.
        return 1
    except (MahoError, MailError, OSError) as error:
        from maho.cli.terminal import inert

        print(f"maho: {inert(str(error))}", file=sys.stderr)
        return error.exit_status if isinstance(error, MahoError) else 1
    except KeyboardInterrupt:
        return 130


def _flush_output() -> None:
    try:
        print(end="", flush=True)
    except OSError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _run(arguments: Sequence[str]) -> int:
    try:
        "".join(arguments).encode()
    except UnicodeEncodeError:
        raise UsageError("An argument is not valid UTF-8. Retype it, or rename the file.") from None

    # Taken out first, so that it may stand anywhere on the line.
    shared = shared_options()
    chosen, rest = shared.parse_known_args(arguments)

    name = rest.pop(0) if rest and rest[0] in COMMANDS else ""
    module, summary = COMMANDS.get(
        name, ("browse", "A browser that gives an agent your mail, under your control.")
    )
    command = import_module(f"maho.cli.{module}")
    parser = argparse.ArgumentParser(
        prog=f"maho {name}".strip(),
        description=summary,
        parents=[shared],
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.configure(parser)
    options = parser.parse_args(rest)
    return int(command.run(Profile(chosen.profile), options))
