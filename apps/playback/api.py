from typing import Annotated

from django.http import HttpResponse
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request, TokenAuth
from apps.accounts.models import Token
from apps.core.errors import MissingError
from apps.music.records import Hash
from apps.music.time import Tick
from apps.playback.reports import Report
from apps.projects import assets, store
from apps.projects.models import Project

router = Router()


class Span(Schema):
    start: Tick = 0
    end: Tick | None = None


@router.post("/projects/{int:id}/listen", response=Report)
def listen(request: Request, id: int, span: Span) -> Report:
    from apps.playback import listening  # numba is slow to import

    project = Project.objects.open(request.auth, id)
    return listening.listen(project, request.auth, store.load(project)[0], span.start, span.end)


@router.get("/host/files/{hash}", auth=TokenAuth(Token.Kind.HOST), include_in_schema=False)
def piece_of_file(request: Request, hash: Hash, start: Annotated[int, Field(ge=0, lt=2**40)] = 0) -> HttpResponse:
    """For the server's own host. An empty piece is the end."""
    try:
        return HttpResponse(next(assets.pieces(hash, start), b""), "application/octet-stream")
    except OSError:
        raise MissingError("There is no such file.") from None
