from typing import Annotated, Any

from django.db import transaction
from django.http import HttpResponseBase
from ninja import File, Form, Router, Schema, UploadedFile
from pydantic import AfterValidator

from apps.accounts.auth import Request
from apps.accounts.quotas import check_storage
from apps.core import crud, serving
from apps.core.errors import MissingError, RefusedError
from apps.core.text import Line, storable
from apps.skills import bundles, catalog
from apps.skills.catalog import Entry, Origin
from apps.skills.models import Hidden, Skill, SkillFile, SkillKind

router = Router()


class SkillListed(Schema):
    kind: SkillKind
    name: str
    origin: Origin
    description: str
    problem: str
    enabled: bool
    shared: bool
    path: str


class SkillShown(SkillListed):
    source: str
    body: str
    tools: list[str] | None
    files: list[str]


class SkillIn(Schema):
    source: Annotated[str, AfterValidator(storable)]


class SkillSwitches(Schema):
    enabled: bool
    shared: bool = False


class SkillsImported(Schema):
    added: list[str]
    problems: list[str]


def _described(entry: Entry) -> dict[str, Any]:
    defined = vars(entry.read.definition) if entry.read.definition else {"description": "", "body": "", "tools": None}
    return defined | vars(entry) | vars(entry.read)


def _find(request: Request, kind: SkillKind, name: str) -> Entry:
    if not (entry := catalog.entries(request.auth, kind).get(name)):
        raise MissingError(f'There is no {kind} "{name}".')
    return entry


@router.get("", response=list[SkillListed])
def list_skills(request: Request) -> list[dict[str, Any]]:
    return [_described(each) for kind in SkillKind for _, each in sorted(catalog.entries(request.auth, kind).items())]


@router.post("/import", response=SkillsImported)
def import_skills(
    request: Request,
    files: File[list[UploadedFile]],
    paths: Form[list[Line]] = [],  # noqa: B006
    kind: SkillKind = SkillKind.SKILL,
) -> dict[str, list[str]]:
    """Files or zips. For a folder, `paths` gives each file's path in it."""
    if sum(file.size or 0 for file in files) > bundles.LARGEST:
        raise RefusedError(bundles.TOO_MUCH)
    if paths and len(paths) != len(files):
        raise RefusedError("Give one path for each file.")
    uploads = [(paths[at] if paths else file.name or "", file.read()) for at, file in enumerate(files)]
    added, problems = bundles.bring(request.auth, kind, uploads)
    return {"added": added, "problems": problems}


@router.get("/export")
def export_skills(request: Request, kind: SkillKind = SkillKind.SKILL, name: Line = "") -> HttpResponseBase:
    """One, or without a name all of the user's own."""
    own = [each for of in SkillKind for each in catalog.entries(request.auth, of).values() if each.origin == "own"]
    made = bundles.zipped(request.auth, [_find(request, kind, name)] if name else own)
    return serving.send(request, made, "application/zip", f"{name or 'skills'}.zip")


@router.post("/{kind}", response=str)
def add_skill(request: Request, kind: SkillKind, body: SkillIn) -> str:
    check_storage(request.auth, len(body.source))
    return str(crud.save(Skill(user=request.auth, kind=kind), body))


@router.get("/{kind}/{name}", response=SkillShown)
def read_skill(request: Request, kind: SkillKind, name: str) -> dict[str, Any]:
    entry = _find(request, kind, name)
    return _described(entry) | {"files": entry.file_names(request.auth) if entry.read.source else []}


@router.put("/{kind}/{name}", response=str)
@transaction.atomic
def change_skill(request: Request, kind: SkillKind, name: str, body: SkillIn) -> str:
    """Changing one that is not the user's own makes a copy that is. Returns its name."""
    if (entry := _find(request, kind, name)).origin == "own":
        return str(crud.save(Skill.objects.get(id=entry.id or 0), body))
    crud.save(copy := Skill(user=request.auth, kind=kind, name=name), body)
    for path in entry.file_names(request.auth):
        SkillFile.objects.create(skill=copy, path=path, content=entry.file(request.auth, path))
    check_storage(request.auth, 0)
    return copy.name


@router.patch("/{kind}/{name}", response={204: None})
def switch_skill(request: Request, kind: SkillKind, name: str, body: SkillSwitches) -> None:
    if (entry := _find(request, kind, name)).origin == "own":
        crud.save(Skill.objects.get(id=entry.id or 0), body)
    elif body.enabled:
        Hidden.objects.filter(user=request.auth, kind=kind, name=name).delete()
    elif entry.enabled:
        Hidden.objects.create(user=request.auth, kind=kind, name=name[:64])


@router.delete("/{kind}/{name}", response={204: None})
def remove_skill(request: Request, kind: SkillKind, name: str) -> None:
    crud.find(Skill.objects.filter(user=request.auth), _find(request, kind, name).id or 0).delete()
