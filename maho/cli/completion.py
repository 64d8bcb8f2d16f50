"""`maho completion`: a completion script, made from the parsers themselves."""

import argparse
from importlib import import_module

import shtab

from maho.cli import COMMANDS, shared_options
from maho.profile.paths import Profile


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    parser.epilog = (
        "to install it:\n"
        "  maho completion bash > ~/.local/share/bash-completion/completions/maho\n"
        "  maho completion zsh > ~/.zfunc/_maho    # a folder in $fpath\n"
        "  maho completion fish > ~/.config/fish/completions/maho.fish"
    )


def run(_: Profile, options: argparse.Namespace) -> int:
    whole = argparse.ArgumentParser(prog="maho", parents=[shared_options()])
    commands = whole.add_subparsers()
    for name, (module, summary) in COMMANDS.items():
        parser = commands.add_parser(name, help=summary, parents=[shared_options()])
        import_module(f"maho.cli.{module}").configure(parser)
    print(shtab.complete(whole, options.shell))
    return 0
