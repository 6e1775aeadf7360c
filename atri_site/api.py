"""The HTTP API. Every error is {"detail": "what went wrong"}."""

import errno
import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from apps.accounts.auth import LoginAuth
from apps.core.errors import EXPECTED, describe_invalid, status_of
from apps.core.throttle import throttle

log = logging.getLogger(__name__)

api = NinjaAPI(title="ATRI", version="1", auth=LoginAuth(), throttle=throttle)
api.add_router("/account", "apps.accounts.api.router", tags=["account"])
api.add_router("/projects", "apps.projects.api.router", tags=["projects"])
api.add_router("/chats", "apps.agent.api.router", tags=["chats"])
api.add_router("/settings", "apps.agent.api.settings_router", tags=["settings"])
api.add_router("/jobs", "apps.core.api.router", tags=["jobs"])
api.add_router("/files", "apps.workspace.api.router", tags=["files"])
api.add_router("", "apps.connectors.chat_api.router", tags=["chat"])
api.add_router("", "apps.playback.api.router", tags=["playback"])
api.add_router("/library", "apps.library.api.router", tags=["library"])
api.add_router("/memory", "apps.memory.api.router", tags=["memory"])
api.add_router("/projects", "apps.board.api.router", tags=["board"])
api.add_router("/skills", "apps.skills.api.router", tags=["skills"])
api.add_router("/channels", "apps.connectors.channels_api.router", tags=["channels"])
api.add_router("/mcp", "apps.connectors.servers_api.router", tags=["mcp"])
api.add_router("/tools", "apps.connectors.api.router", tags=["tools"])


def refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    if isinstance(error, ValidationError):
        return api.create_response(request, {"detail": describe_invalid(error.errors)}, status=422)
    return api.create_response(request, {"detail": str(error)}, status=status_of(error))


def postpone(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    """Pages send an edit again, with the same key, until it is answered."""
    if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        raise error
    log.warning("%s could not be served: %s", request.path, error)
    detail = "The server cannot store anything just now. Its database is away, or its disk is full."
    return api.create_response(request, {"detail": detail}, status=503)


for outage in (OperationalError, InterfaceError, OSError):
    api.add_exception_handler(outage, postpone)
for kind in (*EXPECTED, ValidationError):
    api.add_exception_handler(kind, refuse)
