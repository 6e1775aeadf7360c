"""Django's ASGI handler, with one visit to a thread for each request.

Every view here is synchronous. Django's own would start a thread, connect to SQLite, and go there and back six times.
"""

import asyncio
from contextlib import suppress
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseNotFound
from django.http.response import HttpResponseBase
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware  # type: ignore[import-untyped]

from apps.core.threads import threads


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await threads.run(self._respond, scope, body)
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
            if request:  # it refers to itself, and would keep its body until the next collection
                vars(request).clear()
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
            await threads.run(response.close)


class StaticHandler(ASGIHandler):
    """ServeStatic is asynchronous, so it has a chain of its own."""

    def __init__(self) -> None:
        async def missing(request: HttpRequest) -> HttpResponseBase:
            return HttpResponseNotFound()

        self._middleware_chain = SecurityMiddleware(ServeStaticMiddleware(missing))
