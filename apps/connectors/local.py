"""Tool calls by commands on the server's own machine, which act for the owner."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from apps.accounts.models import User
from apps.core.registry import run_tool
from apps.core.tooling import Call


class ToolRequest(BaseModel):
    tool: str
    arguments: str
    agent: str
    key: str
    folder: Path
    state: dict[str, Any]


class ToolResponse(BaseModel):
    text: str
    is_error: bool
    state: dict[str, Any]


def run_as_owner(request: ToolRequest) -> ToolResponse:
    call = Call(User.owner(), request.agent, request.key, "", request.state, {"tool": request.tool}, request.folder)
    text, is_error = run_tool(call, request.tool, request.arguments)
    return ToolResponse(text=text, is_error=is_error, state=call.state)
