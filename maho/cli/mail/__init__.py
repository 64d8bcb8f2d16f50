"""`maho mail`: the tools, for shells and scripts."""

import argparse
import json
import sys
from typing import Final

from bridge.protocol import Json
from maho.agents.catalogue import RESOURCES, TOOLS
from maho.agents.identity import STATUS_TOOL
from maho.cli.client import GateClosed, client_for
from maho.cli.mail import login, verbs
from maho.cli.mail.pages import whole_result
from maho.cli.mail.query_words import VerbParser
from maho.cli.mail.showing import show
from maho.cli.terminal import note
from maho.errors import Refused
from maho.profile.paths import Profile

_ADVICE: Final = {
    "mail_tool_unknown": "The token's scopes don't include this tool, or there is no such tool.",
    "mail_typed_approval_denied": "It was rejected in Maho's window. Nothing changed.",
    "mail_typed_approval_required": "Nobody approved it in Maho's window. Nothing changed.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 done, 1 failed, 2 usage, 3 denied."
    choices = parser.add_subparsers(required=True, metavar="VERB", parser_class=VerbParser)

    def add(name: str, summary: str, description: str = "") -> argparse.ArgumentParser:
        return choices.add_parser(name, help=summary, description=description or summary, allow_abbrev=False)

    for tool in TOOLS.values():
        verb = add(verbs.verb_for(tool).name, tool.title.lower(), tool.description)
        verb.set_defaults(act=_run_tool, tool=tool)
        verbs.add_arguments(verb, tool)
        _add_json(verb)
        _add_launch(verb)

    for uri, resource in RESOURCES.items():
        verb = add(uri.rpartition("/")[2], resource.title.lower(), resource.description)
        verb.set_defaults(act=_read_resource, uri=uri)
        _add_json(verb)
        _add_launch(verb)

    call = add("call", "call a tool by its MCP name, once, and print the JSON")
    call.set_defaults(act=_call)
    call.add_argument("name", metavar="TOOL", help=f"such as {STATUS_TOOL['name']}")
    call.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="an object, or - for stdin")
    _add_launch(call)

    login.configure_login(add("login", "get a token from a Maho that serves HTTP"))
    login.configure_logout(add("logout", "revoke and forget that token"))


def _add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def _add_launch(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--launch", action="store_true", help="start the browser if it isn't running")


def run(profile: Profile, options: argparse.Namespace) -> int:
    try:
        status: int = options.act(profile, options)
    except GateClosed as closed:
        advice = _ADVICE.get(closed.reason, "`maho doctor` says how to open this gate.")
        raise Refused(f"{closed.reason}. {advice}") from None
    return status


def _run_tool(profile: Profile, options: argparse.Namespace) -> int:
    tool, arguments = options.tool, verbs.arguments_from(options, options.tool)
    client = client_for(profile, launch=options.launch)
    if tool.word and sys.stderr.isatty():
        note(f"Approve it in Maho's window by typing {tool.word!r}.")
    return _report(whole_result(client, tool, arguments, verbs.rows_wanted(options)), as_json=options.json)


def _read_resource(profile: Profile, options: argparse.Namespace) -> int:
    return _report(client_for(profile, launch=options.launch).read(options.uri), as_json=options.json)


def _call(profile: Profile, options: argparse.Namespace) -> int:
    arguments = verbs.json_from(options.arguments, dict)
    client = client_for(profile, launch=options.launch)
    return _report(client.call(options.name, arguments), as_json=True)


def _report(result: Json, *, as_json: bool) -> int:
    if as_json:
        print(json.dumps(result))  # All ASCII, so it is inert in a terminal too.
    else:
        show(result)
    return int(fell_short(result))


def fell_short(result: Json) -> bool:
    """The call went through, but not what it was for."""
    return (
        result.get("outcome", "sent") != "sent"
        or bool(result.get("failed"))
        or result.get("found") is False
        or result.get("state") == "error"
    )
