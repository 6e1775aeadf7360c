"""A server's tools and resources as tools of ours, from its stored listing."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.core.errors import MissingError, RefusedError
from apps.core.prepared import prepared
from apps.core.tooling import Call, Json, Tool
from apps.skills.models import McpServer

LONGEST_NAME, GROUP_SIZE = 64, 40  # providers refuse longer names, and more than 128 tools
URI = {"type": "object", "properties": {"uri": {"type": "string"}}}
_offered = prepared(lambda user: offered_to(user).only("name", "listed", "user"))


def offered_to(user: User) -> QuerySet[McpServer]:
    return McpServer.objects.filter(Q(user=user) | Q(shared=True), enabled=True)


def name_for(server: str, tool: str) -> str:
    """One that has to be changed ends in a hash, so that `a.b` and `a_b` stay two tools."""
    name = f"mcp__{server}__{tool}"
    if (safe := re.sub(r"[^A-Za-z0-9_-]", "_", name)) == name and len(name) <= LONGEST_NAME:
        return name
    return f"{safe[: LONGEST_NAME - 7]}_{hashlib.sha256(tool.encode()).hexdigest()[:6]}"


def _ask(call: Call, id: int, work: Callable[[Any], Any]) -> Any:
    from apps.connectors.mcp_client import links

    if not (server := offered_to(call.user).select_related("user").filter(id=id).first()):
        raise MissingError("That MCP server has been removed or turned off.")
    return links.use(server, work, call.check)


def _text(call: Call, part: Any) -> str:
    part = getattr(part, "resource", part)
    if hasattr(part, "text"):
        return part.text
    if (data := getattr(part, "data", None) or getattr(part, "blob", None)) and "image/" in (part.mime_type or ""):
        with suppress(ValueError):
            call.images.append(base64.b64decode(data))
            return "An image follows."
    return (
        f"({part.mime_type or 'Binary data'}, which cannot be shown.)"
        if data
        else f"Resource: {getattr(part, 'uri', '')}"
    )


def _caller(id: int, name: str) -> Callable[..., str]:
    def function(call: Call, /, **arguments: Any) -> str:
        result = _ask(call, id, lambda client: client.call_tool(name, arguments))
        text = "\n".join(_text(call, part) for part in result.content)
        if result.is_error:
            raise RefusedError(text or "The tool failed.")
        if text or result.structured_content is None:
            return text
        return json.dumps(result.structured_content, ensure_ascii=False)

    return function


def _reader(id: int) -> Callable[..., str]:
    def function(call: Call, /, uri: object = "", **_: Any) -> str:
        if uri:
            result = _ask(call, id, lambda client: client.read_resource(str(uri), cache_mode="bypass"))
            return "\n".join(_text(call, part) for part in result.contents)
        listed = McpServer.objects.get(id=id).listing.get("resources", ())
        return "\n".join(f"{each['uri']}  {each['description'][:200]}" for each in listed)

    return function


@lru_cache(256)
def _tools(id: int, name: str, listed: UUID) -> list[Tool]:
    """What a server says of its own tools' harmlessness is not relied on: each counts as acting outside."""
    listing: Json = McpServer.objects.filter(id=id).values_list("listing", flat=True).first() or {}
    tools = [
        Tool(
            name_for(name, each["name"]),
            each.get("description", "")[:2000],
            _caller(id, each["name"]),
            ("outside",),
            foreign_schema={"properties": {}, **each["input_schema"], "type": "object"},
        )
        for each in listing.get("tools", ())
    ]
    if listing.get("resources"):
        own = "read_resource"
        while any(each.name == name_for(name, own) for each in tools):
            own += "_"
        about = "Read one of this server's resources. Without a uri, list them."
        tools.insert(0, Tool(name_for(name, own), about, _reader(id), ("web",), foreign_schema=URI))
    for number, tool in enumerate(tools):
        tool.group = f"mcp:{name}" + f":{number // GROUP_SIZE + 1}" * (number >= GROUP_SIZE)
        tool.only_in_chat = True
    return tools


def tools_of(user: User) -> Iterator[Tool]:
    """The user's own server hides a shared one of the same name."""
    rows = sorted(_offered(user.pk), key=lambda row: row.user_id == user.pk)
    for server in {row.name: row for row in rows}.values():
        yield from _tools(server.id, server.name, server.listed)
