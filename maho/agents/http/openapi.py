"""The REST twin's OpenAPI description, derived from the catalogue."""

from collections.abc import Iterable
from functools import cache
from typing import Final

import msgspec

from bridge.protocol import Json
from helper.api.frames import result_type
from maho import __version__
from maho.agents.arguments import input_schema
from maho.agents.catalogue import Tool
from maho.agents.gates import Reason
from maho.agents.identity import STATUS_TOOL

BASE: Final = "/api/v1"

_ERROR: Final = {
    "type": "object",
    "properties": {"error": {"type": "string"}, "message": {"type": "string"}},
    "required": ["error"],
}
_FAILURES: Final = {
    "400": "The call failed. `message` names the cause and the next step.",
    "401": "The token is missing, wrong, expired or revoked.",
    "403": f"A gate is closed. `error` is one of {', '.join(Reason)}.",
    "413": "The body is too large.",
    "429": "The token has made too many requests. Wait for Retry-After seconds.",
}


def path_of(entry: Tool) -> str:
    return f"{BASE}/{entry.name.removeprefix('maho://')}"


def describe(tools: Iterable[Tool], resources: Iterable[Tool]) -> Json:
    status = {
        "operationId": STATUS_TOOL["name"],
        "summary": STATUS_TOOL["title"],
        "description": STATUS_TOOL["description"],
        "responses": _responses({"type": "object"}),
    }
    paths: Json = {f"{BASE}/{STATUS_TOOL['name']}": {"post": status}}
    schemas: Json = {"Error": _ERROR}
    for method, entries in (("post", tools), ("get", resources)):
        for entry in entries:
            result, definitions = _result_schema(entry)
            schemas |= definitions
            paths[path_of(entry)] = {method: _operation(entry, result, takes_body=method == "post")}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Maho", "version": __version__},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(entry: Tool, result: Json, *, takes_body: bool) -> Json:
    operation: Json = {
        "operationId": path_of(entry).removeprefix(f"{BASE}/").replace("/", "_"),
        "summary": entry.title,
        "description": entry.description,
        "security": [{"token": [entry.scope]}],
        "responses": _responses(result),
    }
    if takes_body:
        schema = input_schema(entry.request)
        operation["requestBody"] = {"required": "required" in schema, "content": _content(schema)}
    return operation


@cache
def _result_schema(entry: Tool) -> tuple[Json, Json]:
    """The schema, and the definitions that it refers to."""
    if entry.word:
        # What a write tells depends on whether its caller may read mail.
        return {"type": "object"}, {}
    (schema,), definitions = msgspec.json.schema_components(
        [result_type(entry.request)], ref_template="#/components/schemas/{name}"
    )
    return schema, definitions


def _responses(result: Json) -> Json:
    error = _content({"$ref": "#/components/schemas/Error"})
    failures = {status: {"description": text, "content": error} for status, text in _FAILURES.items()}
    return {"200": {"description": "The result.", "content": _content(result)}} | failures


def _content(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}
