"""Django's ASGI handler, with one visit to a thread for each request.

Every view here is synchronous. Django's own would start a thread, connect to SQLite, and go there and back six times.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseNotFound
from django.http.response import HttpResponseBase
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware  # type: ignore[import-untyped]

THREADS = ThreadPoolExecutor(128, "request")


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await sync_to_async(self._respond, thread_sensitive=False, executor=THREADS)(scope, body)
            if response.streaming:
                await self._stream(response, receive, send)
            else:
                await self.send_response(response, send)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response: Any = refusal or self.get_response(request)  # type: ignore[arg-type]
        if response.streaming:
            close_old_connections()
        else:
            response.close()
        return response

    async def _stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        """Until it ends or the client leaves."""
        try:
            async with asyncio.TaskGroup() as group:
                leaving = group.create_task(self.listen_for_disconnect(receive))
                await self.send_response(response, send)
                leaving.cancel()
        except* RequestAborted:
            pass
        finally:
            await sync_to_async(response.close, thread_sensitive=False, executor=THREADS)()


class StaticHandler(ASGIHandler):
    """ServeStatic is asynchronous, so it has a chain of its own."""

    def __init__(self) -> None:
        async def missing(request: HttpRequest) -> HttpResponseBase:
            return HttpResponseNotFound()

        self._middleware_chain = SecurityMiddleware(ServeStaticMiddleware(missing))
