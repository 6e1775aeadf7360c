from django.contrib import admin
from django.urls import path, re_path

from apps.accounts.consumers import UserFeed
from apps.agent.consumers import ChatFeed
from apps.playback.hosts import HostLink
from apps.playback.listeners import Listener
from apps.projects.consumers import SongFeed
from atri_site import views
from atri_site.api import api

admin.site.site_header = admin.site.site_title = "ATRI"

urlpatterns = [
    path("health", views.health),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
    re_path(r"^(?:|setup|projects|studio/\d+|chat(?:/\d+)?|settings(?:/\w+)?)$", views.page),
]
sockets = [
    path("ws/projects/<int:id>", SongFeed.as_asgi()),
    path("ws/projects/<int:id>/audio", Listener.as_asgi()),
    path("ws/chats/<int:id>", ChatFeed.as_asgi()),
    path("ws/me", UserFeed.as_asgi()),
    path("ws/host", HostLink.as_asgi()),
]
