"""A tool's input schema, and its arguments as clients really send them."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import msgspec

from helper.api.errors import MailError, quoted
from helper.api.frames import Request

Q = TypeVar("Q", bound=Request[Any])


@cache
def input_schema(request_type: type[Request[Any]]) -> dict[str, Any]:
    """Flat, since several clients break on `$ref`, `anyOf` and nullable types."""
    (root,), definitions = msgspec.json.schema_components([request_type], ref_template="{name}")

    def flat(schema: dict[str, Any]) -> dict[str, Any]:
        schema = dict(schema)
        if "$ref" in schema:
            definition = definitions[schema.pop("$ref")]
            schema |= {key: value for key, value in definition.items() if key not in ("title", "description")}
        if "enum" in schema:
            schema["type"] = "string"
        if "items" in schema:
            schema["items"] = flat(schema["items"])
        if "properties" in schema:
            schema["properties"] = {name: flat(value) for name, value in schema["properties"].items()}
        return {key: value for key, value in schema.items() if key not in ("default", "required") or value}

    return flat(root)


def validate(request_type: type[Q], arguments: Mapping[str, Any]) -> Q:
    schema = input_schema(request_type)
    if unknown := [name for name in arguments if name not in schema["properties"]]:
        known = ", ".join(schema["properties"]) or "none"
        raise MailError(f"There is no argument {quoted(unknown[0])}. This tool takes: {known}.")
    try:
        return cast(Q, msgspec.convert(_as_meant(arguments, schema), request_type, strict=False))
    except msgspec.ValidationError as error:
        raise MailError(
            f"Bad argument: {str(error)[:300].replace('`$.', '`')}. Mend it and call again."
        ) from None


def _as_meant(value: Any, schema: Mapping[str, Any]) -> Any:
    """Models send null or "" for what they omit, and one item for an array. Some clients send JSON text."""
    if schema.get("type") == "array":
        if isinstance(value, str):
            with suppress(msgspec.DecodeError, RecursionError):
                value = msgspec.json.decode(value)
        if isinstance(value, str) and not value.lstrip().startswith("["):
            value = [value]
        if isinstance(value, list):
            return [_as_meant(item, schema["items"]) for item in value if item != ""]
    if schema.get("type") == "string" and type(value) is int:
        return str(value)
    if schema.get("type") == "object" and isinstance(value, Mapping):
        return {
            name: _as_meant(item, schema["properties"].get(name, {}))
            for name, item in value.items()
            if item is not None and (item != "" or name in schema.get("required", ()))
        }
    return value
