"""The registry's tools, served over the Model Context Protocol."""

import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

import anyio
from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from apps.connectors.local import ToolRequest, ToolResponse
from apps.core import registry
from apps.core.tooling import Tool


def build_server(call_tool: Callable[[ToolRequest], ToolResponse]) -> Server[Any]:
    state: dict[str, Any] = {}
    in_turn = anyio.Lock()  # a client may send several calls at once, and each may depend on the one before

    async def on_list(context: ServerRequestContext[Any], params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(tool) for tool in registry.TOOLS.values() if not tool.only_in_chat])

    async def on_call(context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> types.CallToolResult:
        client = context.session.client_params
        agent = (client and client.client_info.name) or "MCP client"
        async with in_turn:
            arguments = json.dumps(params.arguments or {})
            request = ToolRequest(
                tool=params.name, arguments=arguments, agent=agent, key=uuid4().hex, folder=Path.cwd(), state=state
            )
            response = await anyio.to_thread.run_sync(call_tool, request)
            state.update(response.state)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=response.text)], is_error=response.is_error
        )

    instructions = "\n\n".join(each for each in registry.PROMPT_SECTIONS if isinstance(each, str))
    return Server(
        "atri", version=version("atri"), instructions=instructions, on_list_tools=on_list, on_call_tool=on_call
    )


def _listed(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=not tool.touches, open_world_hint=False)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints)


def serve_stdio(call_tool: Callable[[ToolRequest], ToolResponse]) -> None:
    async def serve() -> None:
        server = build_server(call_tool)
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(serve)
