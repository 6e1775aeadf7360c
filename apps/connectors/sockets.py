from django.urls import re_path

from apps.connectors.onebot.socket import OneBotSocket

ROUTES = [re_path(r"^ws/onebot(?:/api|/event)?/?$", OneBotSocket.as_asgi())]
