from typing import Annotated, Literal

from django.http import HttpResponse
from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request, TokenAuth
from apps.accounts.models import Token
from apps.core import jobs
from apps.core.api import JobOut
from apps.core.errors import MissingError
from apps.core.models import Job
from apps.music.records import Hash
from apps.music.time import Tick
from apps.playback.options import Options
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


class Export(Schema):
    ending: Literal["wav", "flac", "mp3", "ogg", "mid", "dawproject", "atri", "zip"]
    options: Options = Options()


@router.post("/projects/{int:id}/exports", response=JobOut)
def start_export(request: Request, id: int, body: Export) -> Job:
    """Follow it at /api/jobs. "zip" is the hand-off package."""
    project, options = Project.objects.open(request.auth, id), body.options.model_dump(exclude={"threads"})
    return jobs.start(
        request.auth, "apps.playback.deliveries.run", "renders", project=project.id, ending=body.ending, options=options
    )


@router.get("/host/files/{hash}", auth=TokenAuth(Token.Kind.HOST), include_in_schema=False)
def piece_of_file(request: Request, hash: Hash, start: Annotated[int, Field(ge=0, lt=2**40)] = 0) -> HttpResponse:
    """For the server's own host. An empty piece is the end."""
    try:
        return HttpResponse(next(assets.pieces(hash, start), b""), "application/octet-stream")
    except OSError:
        raise MissingError("There is no such file.") from None
