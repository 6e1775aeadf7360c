from datetime import datetime

from ninja import File, Router, Schema, UploadedFile
from pydantic import BaseModel

from apps.accounts.auth import Request
from apps.music import formats, records
from apps.music.records import Name
from apps.music.song import Song
from apps.projects import assets, creation, sharing, store
from apps.projects.models import Project, ProjectRole
from apps.projects.writing import Author

router = Router()


class ProjectOut(Schema):
    id: int
    title: str
    revision: int
    updated: datetime


class ListedProject(ProjectOut):
    owner: str
    role: ProjectRole


class Imported(Schema):
    project: ProjectOut
    remarks: list[str]


class NewProject(Schema):
    title: Name = "Untitled"


class Structure(BaseModel):
    revision: int
    head: records.Head
    tracks: list[records.Track]
    clips: list[records.Clip]
    devices: list[records.Device]
    automation: list[records.Automation]


@router.get("", response=list[ListedProject])
def list_projects(request: Request, deleted: bool = False) -> list[dict[str, object]]:
    roles = dict(request.auth.shares.values_list("project", "role"))
    found = Project.objects.visible_to(request.auth, deleted).select_related("owner")
    return [
        vars(each) | {"owner": each.owner.username, "role": roles.get(each.id, ProjectRole.OWNER)} for each in found
    ]


@router.post("", response=ProjectOut)
def create_project(request: Request, new: NewProject) -> Project:
    return creation.create(Author(request.auth), Song.new(new.title.strip() or "Untitled"))


@router.post("/import", response=Imported)
def import_project(request: Request, file: File[UploadedFile]) -> dict[str, object]:
    """MIDI, DAWproject, .atri, or the original ATRI's JSON or a zip of its folder."""
    project, remarks = creation.bring_in(Author(request.auth), formats.read_songs(file.name or "", file))
    return {"project": project, "remarks": remarks}


@router.get("/{int:id}", response=Structure)
def structure(request: Request, id: int) -> Structure:
    """Everything but the notes and controller events, which `changes` carries."""
    song, revision = store.load(Project.objects.open(request.auth, id))
    parts = {kind.table: song.all(kind) for kind in records.PARTS}
    return Structure.model_validate({"revision": revision, "head": song.head, "tracks": song.tracks, **parts})


@router.post("/{int:id}/duplicate", response=ProjectOut)
def duplicate_project(request: Request, id: int, new: NewProject) -> Project:
    return creation.duplicate(Author(request.auth), Project.objects.open(request.auth, id), new.title)


@router.delete("/{int:id}", response={204: None})
def delete_project(request: Request, id: int) -> None:
    """It can be restored."""
    sharing.discard(Project.objects.open(request.auth, id), request.auth)


@router.delete("/{int:id}/remains", response={204: None})
def purge_project(request: Request, id: int) -> None:
    """Delete a deleted project for good, and the sound files that only it used."""
    project = Project.objects.open(request.auth, id, deleted=True)
    used = list(project.assets.values_list("id", flat=True))
    project.delete()
    assets.unused().filter(id__in=used).delete()


@router.post("/{int:id}/restore", response={204: None})
def restore_project(request: Request, id: int) -> None:
    Project.objects.filter(id=Project.objects.open(request.auth, id, deleted=True).id).update(deleted=False)
