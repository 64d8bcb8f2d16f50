"""Prints docs/tools.md. `make docs` saves it."""

from collections.abc import Iterator
from typing import Literal, get_args, get_origin

import msgspec

from bridge.protocol import Json
from helper.api.frames import result_type
from maho.agents.arguments import input_schema
from maho.agents.catalogue import TOOLS, UNTRUSTED, WAITS, Tool
from maho.agents.identity import STATUS_TOOL

INTRODUCTION = f"""\
# Tools

Generated from the catalogue by `make docs`. [security.md](security.md) has the gates and the approval.

- Each read that gives mail's text also tells the model: "{UNTRUSTED.strip()}"
  Each write tells it: "{WAITS.strip()}"
- A result is one JSON object, the same as text and as `structuredContent`. Fields marked `?` are left out
  when they have nothing to say.
- A closed gate is JSON-RPC error `-32008`, with the reason code as its message. Any other failure is a result
  with `isError`, whose text names the cause.
- Ids are opaque. An email's id survives moves and restarts.
- `null` and `""` count as absent. Numbers, booleans and arrays may come as JSON text.
- A result stays within about 8,000 characters unless `limit` or `max_chars` asks for more. Go on with
  `next_cursor` or `next_offset`. `incomplete` lists what could not be covered, such as a running sync.
- An email row is `id`, `account_id`, `folder_id`, `thread_id`, `from`, `subject`, `date`, `snippet` and
  `flags` (`unread`, `starred`, `answered`, `draft`, `attachment`). The person's own mail has `to` as well.

## `{STATUS_TOOL["name"]}`

{STATUS_TOOL["description"]} Always listed. Returns `browser`, `closed_gate`, `next_step`, `tools`.
"""


def reference() -> str:
    return "\n".join([INTRODUCTION, *map(section, TOOLS.values())])


def section(tool: Tool) -> str:
    approval = f" The person types `{tool.word}`." if tool.word else ""
    description = tool.description.removesuffix(UNTRUSTED).removesuffix(WAITS)
    lines = [f"## `{tool.name}`", "", description, "", f"Scope `{tool.scope}`.{approval}", ""]
    if rows := list(argument_rows(input_schema(tool.request))):
        lines += ["| Argument | Type | Notes |", "| --- | --- | --- |", *rows, ""]
    return "\n".join([*lines, f"Returns {fields(tool.outcome or result_type(tool.request))}.", ""])


def argument_rows(schema: Json, prefix: str = "") -> Iterator[str]:
    for name, value in schema["properties"].items():
        kind = ", ".join(f"`{choice}`" for choice in value.get("enum", ())) or value["type"]
        notes = [
            "Required." * (name in schema.get("required", ())),
            value.get("description", ""),
            f"Default `{value['default']}`." if "default" in value else "",
            f"Up to {most:,}." if (most := value.get("maximum") or value.get("maxItems")) else "",
        ]
        yield f"| `{prefix}{name}` | {kind} | {' '.join(filter(None, notes))} |"
        if "properties" in value.get("items", ()):
            yield from argument_rows(value["items"], f"{name}[].")


def fields(struct: type[msgspec.Struct]) -> str:
    def spell(field: msgspec.structs.FieldInfo) -> str:
        optional = struct.__struct_config__.omit_defaults and not field.required
        inner = next(iter(get_args(field.type)), field.type)
        detail = ""
        if get_origin(field.type) is Literal:
            detail = f" ({', '.join(get_args(field.type))})"
        elif isinstance(inner, type) and issubclass(inner, msgspec.Struct):
            detail = " (email rows)" if inner.__name__ == "EmailRow" else f" ({fields(inner)})"
        return f"`{field.encode_name}{'?' * optional}`{detail}"

    return ", ".join(map(spell, msgspec.structs.fields(struct)))


if __name__ == "__main__":
    print(reference(), end="")
