"""MCP over Streamable HTTP, for whoever holds a personal token."""

from typing import Any

from django.db import connection
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import JSONResponse

from apps.accounts.auth import bearer_of
from apps.accounts.models import Token
from apps.connectors.local import ToolRequest, ToolResponse
from apps.connectors.mcp_server import build_server
from apps.core.live import in_thread
from apps.core.registry import run_tool
from apps.core.tooling import Call


async def serve(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """daphne has no lifespan events, so each request has a manager of its own. The token remembers the current project."""
    if not (token := await in_thread(Token.find)(bearer_of(scope), Token.Kind.PERSONAL)):
        detail = {"detail": "Send a personal token as Authorization: Bearer. The gear in the Studio makes one."}
        return await JSONResponse(detail, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def call_tool(request: ToolRequest) -> ToolResponse:
        call = Call(token.user, token.name or "MCP client", request.key, "", dict(token.state), {"tool": request.tool})
        try:
            text, is_error = run_tool(call, request.tool, request.arguments)
            if call.state != token.state:
                Token.objects.filter(id=token.id).update(state=call.state)
        finally:
            connection.close()
        return ToolResponse(text=text, is_error=is_error, state={})

    manager = StreamableHTTPSessionManager(build_server(call_tool), stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)
