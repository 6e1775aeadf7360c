from typing import Literal

from ninja import Router, Schema

from apps.accounts import quotas
from apps.accounts.auth import Request
from apps.core import jobs
from apps.core.api import JobOut
from apps.core.models import Job
from apps.music.records import Id
from apps.music.time import Tick
from apps.playback import tickets
from apps.playback.models import Take
from apps.playback.options import Options
from apps.playback.reports import Report
from apps.projects import store
from apps.projects.models import Project

router = Router()


class Span(Schema):
    start: Tick = 0
    end: Tick | None = None


@router.post("/projects/{int:id}/listen", response=Report)
def listen(request: Request, id: int, span: Span) -> Report:
    from apps.playback import listening  # numba is slow to import

    project = Project.objects.open(request.auth, id)
    with quotas.rendering(request.auth):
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


@router.post("/projects/{int:id}/tracks/{int:track}/freeze", response=JobOut)
def freeze_track(request: Request, id: int, track: Id) -> Job:
    project = Project.objects.open(request.auth, id, to_edit=True)
    return jobs.start(request.auth, "apps.playback.freezing.run", "renders", project=project.id, track=track)


class NewTake(Schema):
    track: Id
    start: Tick
    loop: tuple[Tick, Tick] | None = None
    sides: Literal["left", "right", "both"] = "left"


@router.post("/projects/{int:id}/takes", response=str)
def start_take(request: Request, id: int, body: NewTake) -> str:
    """The ticket to send its audio with, at /api/host/takes."""
    take = Take.objects.create(
        project=Project.objects.open(request.auth, id, to_edit=True), user=request.auth, **body.model_dump()
    )
    return tickets.make("take", take.id)
