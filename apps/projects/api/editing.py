from dataclasses import replace

import msgpack
from django.db.models import Sum
from django.db.models.functions import Length
from django.http import HttpResponse
from ninja import File, Router, Schema, UploadedFile

from apps.accounts.auth import Request
from apps.music import formats
from apps.music.edits.merging import AddTracksOf
from apps.music.time import Tick
from apps.projects import history, store, writing
from apps.projects.batches import Edits, Key
from apps.projects.models import Project
from apps.projects.writing import Author

router = Router()
MAX_CATCH_UP = 500, 4 * 2**20  # changes and bytes, beyond which a snapshot is cheaper


class StepRequest(Schema):
    key: Key
    step_id: int | None = None


class Result(Schema):
    revision: int
    answer: str
    step_id: int | None


@router.get("/{int:id}/changes")
def changes(request: Request, id: int, since: int = 0) -> HttpResponse:
    """MessagePack: `patches` lead from revision `since` to `number` or, if `whole`, from an empty song."""
    project = Project.objects.open(request.auth, id)
    missed = project.changes.filter(number__gt=since, number__lte=project.revision).order_by("number")
    is_near = since > 0 and 0 <= project.revision - since <= MAX_CATCH_UP[0]
    if is_near and missed.aggregate(size=Sum(Length("patch"), default=0))["size"] <= MAX_CATCH_UP[1]:
        body = {"number": project.revision, "whole": False, "patches": list(missed.values_list("patch", flat=True))}
    else:
        song, revision = store.load(project)
        body = {"number": revision, "whole": True, "patches": [song.patch().pack()]}
    return HttpResponse(msgpack.packb(body), "application/vnd.msgpack")


@router.post("/{int:id}/edits", response=Result)
def edit(request: Request, id: int, body: Edits) -> writing.Outcome:
    return body.commit(request.auth, id)


@router.post("/{int:id}/undo", response=Result)
def undo(request: Request, id: int, body: StepRequest) -> writing.Outcome:
    return history.undo(Project.objects.open(request.auth, id), Author(request.auth, key=body.key), body.step_id)


@router.post("/{int:id}/changes/{int:number}/undo", response=Result)
def undo_change(request: Request, id: int, number: int, body: StepRequest) -> writing.Outcome:
    """Take back one edit of an agent's turn, and keep the rest."""
    return history.undo_change(
        Project.objects.open(request.auth, id, to_edit=True), Author(request.auth, key=body.key), number
    )


@router.post("/{int:id}/redo", response=Result)
def redo(request: Request, id: int, body: StepRequest) -> writing.Outcome:
    return history.redo(Project.objects.open(request.auth, id), Author(request.auth, key=body.key), body.step_id)


@router.post("/{int:id}/import", response=Result)
def import_tracks(request: Request, id: int, file: File[UploadedFile], key: Key, start: Tick = 0) -> writing.Outcome:
    """Add the tracks of a MIDI file, from a tick on. The answer names anything that was left out."""
    project = Project.objects.open(request.auth, id, to_edit=True)
    other, remarks = formats.read_notes(file.name or "", file)
    outcome = writing.commit(project, Author(request.auth, key=key), [AddTracksOf(other=other, start=start)])
    return replace(outcome, answer=" ".join(remarks))
