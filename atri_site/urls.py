from django.contrib import admin
from django.urls import path, re_path
from django.views.generic import RedirectView

from apps.accounts.consumers import UserFeed
from apps.agent.consumers import ChatFeed
from apps.connectors import sockets as connectors
from apps.library import sockets as library
from apps.playback.hosts import HostLink
from apps.playback.listeners import Listener
from apps.projects.consumers import SongFeed
from atri_site import pwa, views
from atri_site.api import api

admin.site.site_header = admin.site.site_title = "ATRI"

PAGES = "setup|projects|studio|board|chat|music|remote|files|skills|memory|settings"
urlpatterns = [
    path("health", views.health),
    path("authority.crt", views.authority),
    path("api/", api.urls),
    path("admin/login/", RedirectView.as_view(url="/")),  # ours is the one that limits guesses
    path("admin/", admin.site.urls),
    re_path(rf"^(?:|(?:{PAGES})(?:/.*)?)$", views.page),
    *pwa.ROUTES,
]
sockets = [
    path("ws/projects/<int:id>", SongFeed.as_asgi()),
    path("ws/projects/<int:id>/audio", Listener.as_asgi()),
    path("ws/chats/<int:id>", ChatFeed.as_asgi()),
    path("ws/me", UserFeed.as_asgi()),
    path("ws/host", HostLink.as_asgi()),
    *library.ROUTES,
    *connectors.ROUTES,
]
