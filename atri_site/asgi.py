"""The ASGI application. Importing it sets Django up."""

from importlib import import_module
from typing import Any

import django
from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings

import atri_site.celery  # noqa: F401  (names the settings, and makes tasks go to our broker)
from atri_site.handler import Handler, StaticHandler

django.setup()
pages, files = Handler(), StaticHandler()
sockets = import_module("atri_site.urls").sockets
gate = import_module("apps.accounts.gate").Gate


async def http(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"] == "/mcp":  # its library is slow to import, so it waits for its first client
        await import_module("apps.connectors.mcp_http").serve(scope, receive, send)
    else:
        await (files if scope["path"].startswith(settings.STATIC_URL) else pages)(scope, receive, send)


application = ProtocolTypeRouter({"http": http, "websocket": AuthMiddlewareStack(gate(URLRouter(sockets)))})
