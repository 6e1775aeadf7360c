from ninja import Router, Schema

from apps.accounts.auth import Request
from apps.core import crud
from apps.library import mixes, studio
from apps.library.browsing import Key, present
from apps.library.models import Reference
from apps.music.time import Tick
from apps.projects import writing
from apps.projects.models import Project

router = Router()


class ChosenSong(Schema):
    song: Key


class PlacedSong(ChosenSong):
    start: Tick = 0


class ExportedMix(Schema):
    job: Key


@router.get("/projects/{int:id}/reference", response=studio.MeasuredSong | None)
def read_reference(request: Request, id: int) -> studio.MeasuredSong | None:
    return studio.reference_of(Project.objects.open(request.auth, id))


@router.put("/projects/{int:id}/reference", response=studio.MeasuredSong)
def set_reference(request: Request, id: int, body: ChosenSong) -> studio.MeasuredSong:
    """The song that listening compares the mix with."""
    return studio.set_reference(present(body.song), Project.objects.open(request.auth, id, to_edit=True), request.auth)


@router.delete("/projects/{int:id}/reference", response={204: None})
def remove_reference(request: Request, id: int) -> None:
    Reference.objects.filter(project=Project.objects.open(request.auth, id, to_edit=True)).delete()


@router.post("/projects/{int:id}/clips", response={204: None})
def add_as_clip(request: Request, id: int, body: PlacedSong) -> None:
    """On a new audio track."""
    project = Project.objects.open(request.auth, id, to_edit=True)
    writing.commit(project, writing.Author(request.auth), [studio.as_clip(present(body.song), project, body.start)])


@router.post("/mixes", response=str)
def keep_mix(request: Request, body: ExportedMix) -> str:
    """Put a finished export into the library, where every member can hear it."""
    return mixes.keep(crud.find(request.auth.jobs.all(), body.job))


@router.delete("/mixes/{int:id}", response={204: None})
def remove_mix(request: Request, id: int) -> None:
    """A song that `is_removable`. Its file is deleted, and it leaves everyone's lists."""
    mixes.remove(request.auth, id)
