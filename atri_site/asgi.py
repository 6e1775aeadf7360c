"""The ASGI application. Importing it sets Django up."""

from importlib import import_module
from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

import atri_site.celery  # noqa: F401  (names the settings, and makes tasks go to our broker)

pages = get_asgi_application()
sockets = import_module("atri_site.urls").sockets
gate = import_module("apps.accounts.gate").Gate


async def http(scope: Any, receive: Any, send: Any) -> None:
    # The MCP library is slow to import, so it waits for its first client.
    serve = import_module("apps.connectors.mcp_http").serve if scope["path"] == "/mcp" else pages
    await serve(scope, receive, send)


application = ProtocolTypeRouter({"http": http, "websocket": AuthMiddlewareStack(gate(URLRouter(sockets)))})
