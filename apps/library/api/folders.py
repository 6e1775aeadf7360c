"""For the owner: the folders that the library is made of."""

from typing import Any

from django.db.models import Count, QuerySet
from ninja import Router, Schema

from apps.accounts.auth import LoginAuth, Request, TokenAuth, check_owner, for_owner
from apps.accounts.models import Token
from apps.core import crud, jobs
from apps.core.api import JobOut
from apps.core.models import Job
from apps.core.text import Line
from apps.library import folders, storing
from apps.library.models import PRESENT, Folder, Problem, Song

router = Router()
MOST_PROBLEMS = 1000
every = for_owner(Folder)


class MusicFolderIn(Schema):
    path: Line


class MusicFolderOut(MusicFolderIn):
    id: int
    job: JobOut | None
    unreadable: int


class MusicFolders(Schema):
    folders: list[MusicFolderOut]
    missing: int


class UnreadableFile(Schema):
    path: str
    cause: str


@router.get("/folders", response=MusicFolders)
def list_folders(request: Request) -> dict[str, Any]:
    found = every(request.auth).select_related("job").annotate(unreadable=Count("problems")).order_by("path")
    return {"folders": found, "missing": Song.objects.count() - Song.objects.filter(PRESENT).count()}


@router.post("/folders", response=JobOut, auth=[TokenAuth(Token.Kind.LOCAL), LoginAuth()])
def add_folder(request: Request, body: MusicFolderIn) -> Job:
    """And scan it. Follow the scan at /api/jobs."""
    check_owner(request.auth)
    return folders.start_scan(folders.add(body.path), request.auth)


@router.post("/folders/{int:id}/scan", response=JobOut)
def scan_folder(request: Request, id: int) -> Job:
    return folders.start_scan(crud.find(every(request.auth), id), request.auth)


@router.delete("/folders/{int:id}/scan", response={204: None})
def cancel_scan(request: Request, id: int) -> None:
    """Whoever started it."""
    if job := crud.find(every(request.auth), id).job:
        jobs.end(job, Job.State.CANCELLED)


@router.delete("/folders/{int:id}", response={204: None})
def remove_folder(request: Request, id: int) -> None:
    folders.remove(crud.find(every(request.auth), id))


@router.get("/folders/{int:id}/problems", response=list[UnreadableFile])
def list_problems(request: Request, id: int) -> QuerySet[Problem]:
    return crud.find(every(request.auth), id).problems.order_by("path")[:MOST_PROBLEMS]


@router.delete("/missing", response={204: None})
def forget_missing_songs(request: Request) -> None:
    """This also takes them out of everyone's playlists."""
    check_owner(request.auth)
    storing.forget_missing()
