"""Connections to servers: made when first needed, checked before each use, and closed when idle."""

import asyncio
import os
import shlex
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.oauth import AuthorizationRequiredError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED

from apps.connectors.mcp_client import oauth
from apps.core import background, outbound
from apps.core.errors import ForbiddenError, RefusedError
from apps.core.text import storable
from apps.core.tooling import Json
from apps.skills.models import McpServer

CONNECT_SECONDS, REST_SECONDS, IDLE_SECONDS, MOST_PAGES, MOST_LISTED = 15, 20, 600, 100, 1000
MEGABYTES = 16  # of a reply over HTTP, and of a listing
FIRST_RUN_SECONDS = 120  # npx and uvx download the server
_links: dict[int, Link] = {}  # used on the background loop only


def cause_of(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, AuthorizationRequiredError):
        return "It needs you to sign in, under Settings, MCP servers."
    if isinstance(error.__cause__, RefusedError):
        error = error.__cause__
    return (
        "It took too long to answer." if isinstance(error, TimeoutError) else storable(str(error) or repr(error))[:1000]
    )


async def _all(ask: Callable[..., Awaitable[Any]], field: str) -> list[Json]:
    found: list[Json] = []
    cursors, size = [None], 0
    while len(cursors) <= MOST_PAGES and len(found) < MOST_LISTED:
        page = await ask(cursor=cursors[-1], cache_mode="bypass")
        if (size := size + len(page.model_dump_json())) > MEGABYTES * 2**20:
            raise RefusedError(f"Its list of {field} is over {MEGABYTES} MB.")
        found += [each.model_dump(mode="json", exclude_none=True) for each in getattr(page, field)]
        if not page.next_cursor or page.next_cursor in cursors:
            break
        cursors.append(page.next_cursor)
    return found[:MOST_LISTED]


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(each) for key, each in value.items()}
    return (
        list(map(_storable, value)) if isinstance(value, list) else storable(value) if isinstance(value, str) else value
    )


async def _listing(client: Client) -> Json:
    offers = client.server_capabilities
    tools = await _all(client.list_tools, "tools") if offers.tools else []
    resources = []
    with suppress(MCPError):  # many that declare resources answer only one of these
        resources += await _all(client.list_resources, "resources") if offers.resources else []
    with suppress(MCPError):
        resources += await _all(client.list_resource_templates, "resource_templates") if offers.resources else []
    return _storable(
        {
            "tools": list({each["name"]: each for each in tools}.values()),
            "resources": [
                {"uri": each.get("uri") or each["uri_template"], "description": each.get("description") or each["name"]}
                for each in resources
            ],
        }
    )


class Link:
    def __init__(self, server: McpServer) -> None:
        self.server, self.problem, self.used, self.users = server, "", time.monotonic(), 0
        self.client: Client | None = None
        self.rests_until, self.status = 0.0, ""
        self.settled = asyncio.Event()
        self.task = asyncio.create_task(self._hold())

    async def _transport(self, stack: AsyncExitStack, log: IO[str]) -> Any:
        server, variables = self.server, self.server.opened_variables()
        if server.command:
            if not server.user.is_superuser:
                raise ForbiddenError("Only the owner's servers may be commands.")
            command, *words = shlex.split(server.command)
            # Never in a workspace, where npx or python would pick up what an agent wrote.
            return stdio_client(StdioServerParameters(command=command, args=words, env=variables, cwd=Path.home()), log)  # type: ignore[arg-type]
        auth = None if server.auth == McpServer.Auth.BEARER else oauth.auth_for(server)
        if not auth and server.has_key:
            variables["Authorization"] = f"Bearer {server.key()}"
        http = outbound.client(
            oauth.trusted_by(server), headers=variables, auth=auth, timeout=None, megabytes=MEGABYTES
        )
        http.event_hooks["response"].append(self._note)
        return streamable_http_client(
            server.url, http_client=await stack.enter_async_context(http), max_sse_event_size=MEGABYTES * 10**6
        )

    async def _note(self, response: httpx2.Response) -> None:
        """The library's errors leave the status out."""
        self.status = f" ({response.status_code} {response.reason_phrase})" * response.is_error

    async def _hold(self) -> None:
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            try:
                async with AsyncExitStack() as stack:
                    self.client = await stack.enter_async_context(Client(await self._transport(stack, log)))
                    self.settled.set()
                    while self.users or time.monotonic() < self.used + IDLE_SECONDS:
                        await asyncio.sleep(5)
            except Exception as error:
                log.seek(max(0, os.fstat(log.fileno()).st_size - 1000))
                self.problem = f"{cause_of(error)}{self.status}\n{storable(log.read())}".strip()
                with suppress(RefusedError):
                    for secret in (each for each in self.server.opened_variables().values() if len(each) > 5):
                        self.problem = self.problem.replace(secret, "…")
            finally:
                self.client = None
                self.settled.set()

    async def look(self, seconds: float) -> Json | None:
        """What it offers now, which also shows that it is alive. None, with a problem, if it is not."""
        self.used = time.monotonic()
        try:
            async with asyncio.timeout(seconds):
                await self.settled.wait()
                if self.client:
                    return await _listing(self.client)
        except Exception as error:
            self.problem = self.problem or cause_of(error)
        self.problem, self.used = self.problem or "The connection has closed.", time.monotonic()
        self.task.cancel()
        return None


async def _reach(server: McpServer, is_test: bool) -> tuple[Link, Json | None]:
    """One that has just failed is not waited for again, unless a person asks."""
    if link := _links.get(server.pk):
        if link.server.revision == server.revision:
            if time.monotonic() < link.rests_until and not is_test:
                return link, None
            if link.users:  # one that does a thing at a time would seem dead
                return link, None
            if not link.problem and (listing := await link.look(CONNECT_SECONDS / (3 if link.client else 1))):
                return link, listing
        link.task.cancel()
    if _links.get(server.pk) in (link, None):  # unless a call beside this one has connected meanwhile
        _links[server.pk] = Link(server)
    link = _links[server.pk]
    if not (listing := await link.look(FIRST_RUN_SECONDS if is_test and server.command else CONNECT_SECONDS)):
        link.rests_until = time.monotonic() + REST_SECONDS
    return link, listing


def connect(server: McpServer, meanwhile: Callable[[], object] = lambda: None, is_test: bool = False) -> Link:
    """Stores what the server offers, so that a turn can list its tools without speaking to it."""
    link, listing = background.finish(_reach(server, is_test), meanwhile)
    news: Json = {"problem": link.problem} if link.problem != server.problem else {}
    if listing and listing != server.listing:
        news |= {"listing": listing, "listed": uuid4()}
    if news:
        McpServer.objects.filter(id=server.pk, revision=server.revision).update(**news)
    return link


def use[T](server: McpServer, work: Callable[[Client], Awaitable[T]], meanwhile: Callable[[], object]) -> T:
    """A request is sent once: one that broke off may have had its effect."""
    link = connect(server, meanwhile)

    async def limited() -> T:
        if link.problem or not link.client:
            raise RefusedError(f"The MCP server {server} cannot be reached. {link.problem}")
        link.users += 1
        try:
            return await asyncio.wait_for(work(link.client), server.seconds)
        except TimeoutError:
            raise RefusedError(f"The MCP server {server} gave no answer within {server.seconds:g} s.") from None
        except Exception as error:
            if isinstance(error, MCPError) and error.code == CONNECTION_CLOSED:
                await asyncio.wait([link.task], timeout=1)  # which ends with the cause
            raise RefusedError(f"The MCP server {server} failed: {link.problem or cause_of(error)}") from None
        finally:
            link.users, link.used = link.users - 1, time.monotonic()

    return background.finish(limited(), meanwhile)


async def close(id: int) -> None:
    if link := _links.pop(id, None):
        link.task.cancel()
        await asyncio.wait([link.task], timeout=5)
