"""A real MCP server on the Unix socket that its argument names. It prints what happens to it."""

import signal
import sys

import anyio
import mcp_types as types
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp.server import NotificationOptions, Server
from mcp.server.runner import serve_dual_era_loop
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.message import SessionMessage

READ_ONLY = {"maho_status": True, "read": True, "change_list": True, "write": False}
bus = InMemorySubscriptionBus()


def report(event):
    print(event, flush=True)


async def list_tools(context, params):
    tools = [
        types.Tool(name=name, input_schema={"type": "object"}, annotations={"readOnlyHint": read_only})
        for name, read_only in READ_ONLY.items()
    ]
    return types.ListToolsResult(tools=tools, ttl_ms=0)


async def call_tool(context, params):
    arguments = params.arguments or {}
    if params.name == "change_list":
        await bus.publish(ToolsListChanged())
        await context.session.send_tool_list_changed()
    if "sleep_s" in arguments:
        report(f"began {params.name}")
        try:
            await anyio.sleep(arguments["sleep_s"])
        finally:
            report(f"ended {params.name}")
    return types.CallToolResult(content=[types.TextContent(text=arguments.get("text", ""))])


server = Server(
    "browser", on_list_tools=list_tools, on_call_tool=call_tool, on_subscriptions_listen=ListenHandler(bus)
)


async def serve(stream):
    lines = BufferedByteReceiveStream(stream)
    received, incoming = anyio.create_memory_object_stream()
    outgoing, to_send = anyio.create_memory_object_stream(100)

    async def read():
        with received:
            report((await lines.receive_until(b"\n", 100)).decode())
            while True:
                line = await lines.receive_until(b"\n", 2**23)
                await received.send(SessionMessage(types.jsonrpc_message_adapter.validate_json(line)))

    async def write():
        # Shielded, so that the package's parting errors reach the bridge on a clean shutdown.
        with anyio.CancelScope(shield=True):
            async for item in to_send:
                await stream.send(
                    item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
                )

    options = server.create_initialization_options(NotificationOptions(tools_changed=True))
    try:
        async with stream, anyio.create_task_group() as tasks:
            tasks.start_soon(read)
            tasks.start_soon(write)
            await serve_dual_era_loop(server, incoming, outgoing, lifespan_state={}, init_options=options)
    except* (anyio.IncompleteRead, anyio.BrokenResourceError):
        report("client left")


async def main():
    with anyio.open_signal_receiver(signal.SIGTERM) as signals:
        async with (
            await anyio.create_unix_listener(sys.argv[1]) as listener,
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(listener.serve, serve)
            report("listening")
            await anext(signals)
            tasks.cancel_scope.cancel()


anyio.run(main)
