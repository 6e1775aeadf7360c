from typing import Any

from django.http import HttpResponseBase
from ninja import Router, Schema

from apps.core import crud, jobs, serving
from apps.core.errors import MissingError
from apps.core.models import Job

router = Router()


class JobOut(Schema):
    id: int
    state: Job.State
    progress: float
    report: list[str]
    file_name: str


@router.get("/{int:id}", response=JobOut)
def read_job(request: Any, id: int) -> Job:
    return crud.find(request.auth.jobs.all(), id)


@router.post("/{int:id}/cancel", response={204: None})
def cancel_job(request: Any, id: int) -> None:
    jobs.end(read_job(request, id), Job.State.CANCELLED)


@router.get("/{int:id}/file")
def download(request: Any, id: int) -> HttpResponseBase:
    if not (job := read_job(request, id)).file:
        raise MissingError("That job has made no file.")
    return serving.send(request, job.file.open("rb"), save_as=job.file_name)
