from apps.playback.api import hosts, uploads
from apps.playback.api.songs import router

__all__ = ["hosts", "router", "uploads"]
