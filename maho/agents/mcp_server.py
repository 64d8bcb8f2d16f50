"""The dispatcher, spoken as MCP."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cache
from typing import Any, Final, cast

import msgspec
from mcp import MCPError, types
from mcp.server import Server

from bridge.protocol import DENIED
from helper.api.errors import MailError
from maho.agents.arguments import input_schema
from maho.agents.callers import Caller
from maho.agents.catalogue import TOOLS, Tool
from maho.agents.dispatch import Dispatcher
from maho.agents.gates import Denied
from maho.agents.identity import INSTRUCTIONS, OWN_FAULT, SERVER_INFO, STATUS_TOOL
from maho.agents.list_changes import Context, Subscriptions

log = logging.getLogger(__name__)

_JSON: Final = "application/json"
_LABEL_CHARS: Final = 100
_STATUS_TOOL: Final = types.Tool.model_validate(STATUS_TOOL)


def build_server(dispatcher: Dispatcher, caller_of: Callable[[Context], Caller]) -> Server[Any]:
    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        dispatcher.presence.heard_from(caller := named(caller_of(context), context))
        tools = [_STATUS_TOOL, *map(_describe, dispatcher.guard.tools_for(caller))]
        return types.ListToolsResult(tools=tools, ttl_ms=0, cache_scope="private")

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        caller = named(caller_of(context), context)
        try:
            return _success(await _answer(dispatcher.call(caller, params.name, params.arguments or {})))
        except MailError as error:
            return _failure(str(error))

    async def list_resources(
        context: Context, _: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        resources = [
            types.Resource(uri=entry.name, name=entry.title, description=entry.description, mime_type=_JSON)
            for entry in dispatcher.guard.resources_for(caller_of(context))
        ]
        return types.ListResourcesResult(resources=resources, ttl_ms=0, cache_scope="private")

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            result = await _answer(dispatcher.read(named(caller_of(context), context), params.uri))
        except MailError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        text = types.TextResourceContents(uri=params.uri, mime_type=_JSON, text=result.decode())
        return types.ReadResourceResult(contents=[text], ttl_ms=0, cache_scope="private")

    server: Server[Any] = Server(
        SERVER_INFO["name"],
        version=SERVER_INFO["version"],
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=_no_templates,
        on_read_resource=read_resource,
        on_subscriptions_listen=Subscriptions(dispatcher.guard, caller_of),
        # Without it, HTTP would list the tools before every call.
        get_tool_input_schema=lambda name: input_schema(TOOLS[name].request) if name in TOOLS else None,
    )
    server.middleware.clear()  # The SDK's tracing, which would record calls outside Maho's control.
    return server


async def _answer(call: Awaitable[bytes]) -> bytes:
    """Raises MCPError for a closed gate, and MailError for any other failure."""
    try:
        return await call
    except Denied as denied:
        raise MCPError(DENIED, denied.reason.value) from None
    except MailError:
        raise
    except Exception:
        # The SDK would send the exception's text, which may quote anything.
        log.exception("A call failed")
        raise MailError(OWN_FAULT) from None


async def _no_templates(*_: object) -> types.ListResourceTemplatesResult:
    """Clients ask any server that has resources, and some report a missing method as a fault."""
    return types.ListResourceTemplatesResult(resource_templates=[])


def named(caller: Caller, context: Context) -> Caller:
    client = None if caller.token_id else context.session.client_params
    return replace(caller, label=client.client_info.name[:_LABEL_CHARS]) if client else caller


@cache
def _describe(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=input_schema(tool.request),
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.word,
            destructive_hint=tool.destructive if tool.word else None,
            open_world_hint=bool(tool.word),
        ),
    )


def _success(result: bytes) -> types.CallToolResult:
    """In its wire form, which the SDK takes too and checks all the same. That spares two walks over it."""
    fields = msgspec.json.decode(result)
    pictures = []
    if image := fields.pop("image", None):
        pictures.append({"type": "image", "data": image["base64"], "mimeType": image["type"]})
        result = msgspec.json.encode(fields)
    content = [{"type": "text", "text": result.decode()}, *pictures]
    wire = {"resultType": "complete", "content": content, "structuredContent": fields, "isError": False}
    return cast(types.CallToolResult, wire)


def _failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
