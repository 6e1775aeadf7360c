import hashlib
import mimetypes
import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path
from typing import Literal

from django.http import HttpResponseBase
from ninja import File, Router, Schema, UploadedFile

from apps.accounts.auth import Request
from apps.accounts.quotas import check_storage
from apps.core import serving
from apps.core.errors import MissingError, RefusedError, StaleError
from apps.core.files import whole_file_name
from apps.core.text import Line, storable
from apps.workspace import changes, paths, texts, web_api
from apps.workspace.changes import Change
from apps.workspace.pinned import Pinned

router = Router()
router.add_router("", web_api.router)
MAX_BYTES, MOST_LISTED, LARGEST_EDITED = 2**30, 5000, 2**20
SHOWN = ("image/", "audio/", "video/")


class FileEntry(Schema):
    name: str
    kind: Literal["folder", "file", "link"]
    size: int
    changed: datetime


class FolderListing(Schema):
    entries: list[FileEntry]
    total: int


class FileText(Schema):
    text: str
    version: str = ""  # of the file that was read; empty for a new one


class FileMove(Schema):
    path: Line
    to: Line


@contextmanager
def _on_disk() -> Iterator[None]:
    """The system's own words, without the server's paths."""
    try:
        yield
    except FileNotFoundError:
        raise MissingError("That file or folder does not exist.") from None
    except OSError as error:
        raise RefusedError(f"{error.strerror}.") from None


def _itself(request: Request, path: str) -> Pinned:
    """A link, and not what it leads to."""
    folder, _, name = path.rstrip("/").rpartition("/")
    if name in ("", ".", "..") or Path(name).name != name:
        raise RefusedError("Give the path of a file or folder in the workspace.")
    return paths.inside(request.auth, folder) / name


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@router.post("", response=str)
@_on_disk()
def upload(request: Request, file: File[UploadedFile], folder: Line = "") -> str:
    """Returns its path. It never overwrites: a name that is taken gets a number."""
    if (file.size or 0) > MAX_BYTES:
        raise RefusedError("A file is at most 1 GB.")
    check_storage(request.auth, file.size or 0)
    name, place = Path(whole_file_name(file.name or "")), paths.inside(request.auth, folder)
    names = (place / (f"{name.stem} {number}{name.suffix}" if number > 1 else name) for number in count(1))
    target = next(each for each in names if not each.exists())
    target.store(file)
    return paths.name_of(request.auth, target)


@router.get("/search", response=list[str])
def search(request: Request, words: Line = "") -> list[str]:
    """The first ten files whose paths hold the words."""
    root = paths.root_of(request.auth)
    files = (path.relative_to(root).as_posix() for path, facts in paths.walk(root) if stat.S_ISREG(facts.st_mode))
    return list(islice((storable(name) for name in files if words.lower() in name.lower()), 10))


@router.get("", response=FolderListing)
@_on_disk()
def list_folder(request: Request, path: Line = "") -> FolderListing:
    """Folders first."""
    found = paths.inside(request.auth, path).entries()
    found.sort(key=lambda each: (not stat.S_ISDIR(each[1].st_mode), each[0].casefold()))
    entries = [
        FileEntry(
            name=storable(name),
            kind="folder" if stat.S_ISDIR(facts.st_mode) else "file" if stat.S_ISREG(facts.st_mode) else "link",
            size=facts.st_size,
            changed=datetime.fromtimestamp(min(max(facts.st_mtime, 0), 2**33), UTC),
        )
        for name, facts in found[:MOST_LISTED]
    ]
    return FolderListing(entries=entries, total=len(found))


@router.get("/content")
@_on_disk()
def download(request: Request, path: Line = "", save: bool = False) -> HttpResponseBase:
    """A folder comes as a zip. Only pictures, sound and video are sent to be shown."""
    if not (found := paths.inside(request.auth, path)).is_dir():
        kind = mimetypes.guess_type(found.name)[0] or ""
        if kind.startswith(SHOWN) and not save:
            return serving.send(request, found.open("rb"), kind)
        return serving.send(request, found.open("rb"), save_as=found.name)
    files = {each: facts.st_size for each, facts in paths.walk(found, skipped=()) if stat.S_ISREG(facts.st_mode)}
    if sum(files.values()) > MAX_BYTES:
        raise RefusedError("A folder is at most 1 GB. Download its files one by one.")
    with zipfile.ZipFile(made := tempfile.TemporaryFile(), "w") as archive:
        for each in files:
            with each.open("rb") as source, archive.open(storable(each.relative_to(found).as_posix()), "w") as target:
                shutil.copyfileobj(source, target)
    return serving.send(request, made, "application/zip", f"{found.name if path else 'workspace'}.zip")


@router.get("/text", response=FileText)
@_on_disk()
def read_text(request: Request, path: Line) -> FileText:
    """Of a PDF, that of its first pages."""
    if (found := paths.inside(request.auth, path)).suffix.lower() == ".pdf":
        with found.open("rb") as pdf:
            return FileText(text=storable(texts.pdf_text(pdf)))
    if found.stat().st_size > LARGEST_EDITED:
        raise RefusedError("This file is too large to show. Download it.")
    file = Change.of(request.auth, found)
    return FileText(text=file.old, version=_version(file.saved))


@router.put("/text", response=FileText)
@_on_disk()
def write_text(request: Request, path: Line, body: FileText) -> FileText:
    """Refused if the file is no longer the version that was read."""
    change = Change.of(request.auth, paths.inside(request.auth, path), may_be_new=True)
    if change.path.exists() and body.version != _version(change.saved):
        raise StaleError("The file has changed since you opened it." if body.version else "That name is taken.")
    change.new = storable(body.text)
    changes.apply(change)
    return FileText(text=change.new, version=_version(changes.content_of(request.auth, change.path)))


@router.post("/folders", response={204: None})
@_on_disk()
def make_folder(request: Request, path: Line) -> None:
    with (paths.inside(request.auth, path) / "any").place(makes_folders=True):
        pass


@router.post("/move", response={204: None})
@_on_disk()
def move(request: Request, body: FileMove) -> None:
    if os.path.lexists(target := _itself(request, body.to)):
        raise StaleError("That name is taken.")
    _itself(request, body.path).move(target)


@router.delete("", response={204: None})
@_on_disk()
def remove(request: Request, path: Line) -> None:
    _itself(request, path).remove()
