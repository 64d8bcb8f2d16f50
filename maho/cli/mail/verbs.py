"""A tool as a command line: each of its arguments is an option, and the natural ones may stand bare."""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeVar

from bridge.protocol import Json
from helper.api.ids import Kind
from helper.api.limits import LIMITS
from maho.agents.arguments import input_schema
from maho.agents.catalogue import Tool
from maho.cli.option_types import positive
from maho.errors import UsageError

C = TypeVar("C", Json, list[Any])

TABLE_ROWS: Final = 50
JSON_ROWS: Final = LIMITS.max_page_rows


class Verb(NamedTuple):
    name: str
    bare: tuple[str, ...] = ()


# A tool that isn't here goes by its own name, and takes its required arguments bare.
_VERBS: Final = {
    "mail_list_accounts": Verb("accounts"),
    "mail_list_folders": Verb("folders", ("account_id",)),
    "mail_list_emails": Verb("list", ("folder_id",)),
    "mail_search_emails": Verb("search", ("query",)),
    "mail_count_emails": Verb("count", ("query",)),
    "mail_get_email": Verb("read", ("email_id",)),
    "mail_get_raw_email": Verb("raw", ("email_id",)),
    "mail_get_attachment": Verb("attachment", ("email_id", "attachment_id")),
    "mail_list_thread": Verb("thread", ("email_id",)),
    "mail_extract_otp": Verb("otp", ("sender",)),
    "mail_wait_for_email": Verb("wait", ("query",)),
    "mail_save_draft": Verb("draft", ("to",)),
    "mail_flag": Verb("flag", ("email_ids",)),
    "mail_move": Verb("move", ("email_ids",)),
    "mail_reconnect_account": Verb("reconnect", ("account_id",)),
}


def verb_for(tool: Tool) -> Verb:
    name = tool.name.removeprefix("mail_").replace("_", "-")
    return _VERBS.get(tool.name) or Verb(name, tuple(input_schema(tool.request).get("required", ())))


def add_arguments(parser: argparse.ArgumentParser, tool: Tool) -> None:
    properties = _offered(tool)
    for name in verb_for(tool).bare:
        schema = properties[name]
        many = name == "query" or _is_list_of(schema, "string")
        summary = f"the same as {_spellings(name)[0]}"
        parser.add_argument(f"bare_{name}", nargs="*" if many else "?", metavar=name.upper(), help=summary)
    for name, schema in properties.items():
        parser.add_argument(*_spellings(name), dest=name, **_option(name, schema))
    if _has_row_pages(tool):
        bound = parser.add_mutually_exclusive_group()
        summary = f"at most this many (default: {TABLE_ROWS}, or {JSON_ROWS} with --json)"
        bound.add_argument("--limit", dest="rows", type=positive, metavar="N", help=summary)
        bound.add_argument("--all", dest="rows", action="store_const", const=sys.maxsize, help="no limit")


def arguments_from(options: argparse.Namespace, tool: Tool) -> Json:
    arguments = {}
    for name, schema in _offered(tool).items():
        value, bare = getattr(options, name), getattr(options, f"bare_{name}", None)
        if bare not in (None, []):
            if value is not None:
                raise UsageError(f"Give {name.upper()} or {_spellings(name)[0]}, not both.")
            value = " ".join(bare) if name == "query" else bare
        if value is not None:
            arguments[name] = _as_sent(name, schema, value)
        elif name in input_schema(tool.request).get("required", ()):
            raise UsageError(f"{name.upper()} is missing. See `maho mail {verb_for(tool).name} --help`.")
    # Tables show a mail's id and JSON its thread's too, so `thread` takes either.
    if tool.name == "mail_list_thread" and re.fullmatch(Kind.THREAD.pattern, arguments.get("email_id", "")):
        arguments["thread_id"] = arguments.pop("email_id")
    return arguments


def rows_wanted(options: argparse.Namespace) -> int:
    return getattr(options, "rows", None) or (JSON_ROWS if options.json else TABLE_ROWS)


def json_from(text: str, kind: type[C]) -> C:
    try:
        value = json.loads(_or_stdin(text))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"That is not JSON: {error}.") from None
    if not isinstance(value, kind):
        raise UsageError(f"Give a JSON {'object' if kind is dict else 'array'}.")
    return value


def _offered(tool: Tool) -> Json:
    """The size of a page is `pages`' business."""
    hidden = ("max_chars", "limit") if _has_row_pages(tool) else ("max_chars",)
    return {name: of for name, of in input_schema(tool.request)["properties"].items() if name not in hidden}


def _has_row_pages(tool: Tool) -> bool:
    return bool({"limit", "cursor"} <= input_schema(tool.request)["properties"].keys())


def _spellings(name: str) -> list[str]:
    option = "--" + name.replace("_", "-")
    return [option, option.removesuffix("-id")] if name in ("account_id", "folder_id") else [option]


def _option(name: str, schema: Json) -> Json:
    summary = schema.get("description", "").replace("%", "%%")
    if schema["type"] == "boolean":
        return {"action": argparse.BooleanOptionalAction, "help": summary}
    if schema["type"] == "integer":
        return {"type": int, "metavar": "N", "help": summary}
    if _is_list_of(schema, "string"):
        return {"action": "append", "metavar": "VALUE", "help": f"{summary} Repeat it for more.".strip()}
    if _is_list_of(schema, "object"):
        fields = ", ".join(schema["items"]["properties"])
        return {"metavar": "JSON", "help": f"An array of objects with {fields}; or - for stdin."}
    return {"choices": schema.get("enum"), "help": "The text, or - for stdin." if name == "body" else summary}


def _as_sent(name: str, schema: Json, value: Any) -> Any:
    if _is_list_of(schema, "object"):
        return json_from(value, list)
    if _is_list_of(schema, "string"):
        # So `--cc ""` empties a list. The browser has a working folder of its own.
        return [str(Path(item).absolute()) if name.endswith("_paths") else item for item in value if item]
    return _or_stdin(value) if name == "body" else value


def _is_list_of(schema: Json, kind: str) -> bool:
    return bool(schema["type"] == "array" and schema["items"]["type"] == kind)


def _or_stdin(text: str) -> str:
    return sys.stdin.buffer.read().decode(errors="replace") if text == "-" else text
