"""The ASGI application. Importing it sets Django up."""

from importlib import import_module

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

import atri_site.celery  # noqa: F401  (names the settings, and makes tasks go to our broker)

pages = get_asgi_application()
sockets = import_module("atri_site.urls").sockets
application = ProtocolTypeRouter({"http": pages, "websocket": AuthMiddlewareStack(URLRouter(sockets))})
