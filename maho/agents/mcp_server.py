"""The dispatcher, spoken as MCP."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, Final

import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from helper.api.errors import MailError
from maho.agents.arguments import input_schema
from maho.agents.callers import Caller
from maho.agents.catalogue import Tool
from maho.agents.dispatch import Dispatcher
from maho.agents.gates import Denied
from maho.agents.identity import INSTRUCTIONS, SERVER_INFO, STATUS_TOOL

log = logging.getLogger(__name__)

Context = ServerRequestContext[Any, Any]

DENIED: Final = -32008
_LABEL_CHARS: Final = 100
_STATUS_TOOL: Final = types.Tool.model_validate(STATUS_TOOL)


def build_server(dispatcher: Dispatcher, caller_of: Callable[[Context], Caller]) -> Server[Any]:
    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        tools = [_STATUS_TOOL, *map(_describe, dispatcher.guard.tools_for(caller_of(context)))]
        return types.ListToolsResult(tools=tools, ttl_ms=0, cache_scope="private")

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await dispatcher.call(
                _named(caller_of(context), context), params.name, params.arguments or {}
            )
        except Denied as denied:
            raise MCPError(DENIED, denied.reason.value) from None
        except MailError as error:
            return _failure(str(error))
        except Exception:
            # The SDK would send the exception's text, which may quote anything.
            log.exception("A call failed")
            return _failure("Maho hit a fault of its own. Its log says where. Try again.")
        return types.CallToolResult(
            content=[types.TextContent(text=result.decode())], structured_content=msgspec.json.decode(result)
        )

    server: Server[Any] = Server(
        SERVER_INFO["name"],
        version=SERVER_INFO["version"],
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware.clear()  # The SDK's tracing, which would record calls outside Maho's control.
    return server


def _named(caller: Caller, context: Context) -> Caller:
    client = context.session.client_params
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


def _failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
