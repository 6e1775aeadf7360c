from datetime import datetime
from typing import Annotated

from ninja import Router, Schema
from pydantic import Field

from apps.accounts.auth import Request
from apps.core.errors import MissingError
from apps.music.records import Name, Track
from apps.music.song import Song
from apps.projects import store, versions, writing
from apps.projects.api.editing import Result, StepRequest
from apps.projects.models import Project, Version

router = Router()


class StepOut(Schema):
    id: int
    label: str
    author: str
    agent: str
    tracks: list[str]
    undoable: bool
    undone: bool
    created: datetime


class VersionOut(Schema):
    id: int
    name: str
    revision: int
    created: datetime


class History(Schema):
    steps: list[StepOut]
    versions: list[VersionOut]


class NewVersion(Schema):
    name: Annotated[Name, Field(min_length=1)]


@router.get("/{int:id}/history", response=History)
def history(request: Request, id: int, limit: Annotated[int, Field(ge=1, le=10_000)] = 100) -> dict[str, object]:
    """Who did what, newest first."""
    project = Project.objects.open(request.auth, id)
    names = {track.id: track.name for track in Song(store.StoredSong(project)).all(Track)}
    steps = [
        vars(step)
        | {
            "author": str(step.author or ""),
            "tracks": [names[id] for id in step.track_ids if id in names and step.undoable][:4],
        }
        for step in project.steps.select_related("author").order_by("-id")[:limit]
    ]
    return {"steps": steps, "versions": list(project.versions.order_by("-id"))}


@router.post("/{int:id}/versions", response=VersionOut)
def name_version(request: Request, id: int, new: NewVersion) -> Version:
    project = Project.objects.open(request.auth, id, to_edit=True)
    return project.versions.create(name=new.name, revision=project.revision)


@router.post("/{int:id}/versions/{int:version_id}/restore", response=Result)
def restore_version(request: Request, id: int, version_id: int, body: StepRequest) -> writing.Outcome:
    if not (version := Project.objects.open(request.auth, id, to_edit=True).versions.filter(id=version_id).first()):
        raise MissingError("That version does not exist.")
    return versions.restore(version, writing.Author(request.auth, key=body.key))
