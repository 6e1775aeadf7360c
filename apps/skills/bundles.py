"""Skills and agents to and from files, folders and zips."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from django.db import transaction

from apps.accounts.models import User
from apps.accounts.quotas import check_storage
from apps.core.errors import RefusedError
from apps.core.text import storable
from apps.skills.catalog import Entry
from apps.skills.frontmatter import parse
from apps.skills.models import Skill, SkillFile, SkillKind
from apps.workspace import texts

LARGEST, MOST_FILES = 30 * 2**20, 2000
TOO_MUCH = f"An import is at most {LARGEST // 2**20} MB and {MOST_FILES:,} files."
CLUTTER = {"__MACOSX", ".DS_Store", ".git", "node_modules", "__pycache__"}
Files = dict[PurePosixPath, bytes]


def _path(name: str) -> PurePosixPath:
    path = PurePosixPath(storable(name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or len(name) > 500:
        raise RefusedError(f'The path "{name[:100]}" leads outside its folder, or is too long.')
    return path


def _unzipped(name: str, data: bytes, room: int) -> Files:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
            if len(members) > MOST_FILES or sum(each.file_size for each in members) > room:
                raise RefusedError(TOO_MUCH)
            folder = _path(name).stem
            return {folder / _path(each.filename): archive.open(each).read(each.file_size) for each in members}
    except zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError:
        raise RefusedError(f'"{name}" is a damaged zip file, or needs a password.') from None


def _gathered(uploads: list[tuple[str, bytes]]) -> Files:
    files: Files = {}
    for name, data in uploads:
        is_bundle = "/" not in name and name.lower().endswith((".zip", ".skill"))
        files |= _unzipped(name, data, LARGEST - sum(map(len, files.values()))) if is_bundle else {_path(name): data}
    if len(files) > MOST_FILES or sum(map(len, files.values())) > LARGEST:
        raise RefusedError(TOO_MUCH)
    return {path: data for path, data in files.items() if CLUTTER.isdisjoint(path.parts)}


@transaction.atomic
def bring(user: User, kind: str, uploads: list[tuple[str, bytes]]) -> tuple[list[str], list[str]]:
    """The names of those imported, and why the others were not. One that the user has already is left alone.

    A SKILL.md makes a skill of its folder, and a file under `agents` is an agent. Other Markdown is of `kind`.
    """
    files, added, problems = _gathered(uploads), [], []
    check_storage(user, sum(map(len, files.values())))
    folders = {path.parent for path in files if path.name.lower() == "skill.md"}
    for path, data in sorted(files.items()):
        is_skill = path.name.lower() == "skill.md"
        if not is_skill and (path.suffix.lower() != ".md" or not folders.isdisjoint(path.parents)):
            continue
        source = texts.decoded(data)
        if not is_skill and len(files) > 1 and not (source or "").lstrip().startswith("---"):
            continue  # a README, say
        own = SkillKind.SKILL if is_skill else SkillKind.AGENT if "agents" in path.parts else kind
        try:
            if source is None:
                raise RefusedError("It is not a text file.")
            name = parse(source, path.parent.name if is_skill else path.stem).name
            if Skill.objects.filter(user=user, kind=own, name=name).exists():
                raise RefusedError(f'You have one named "{name}" already. Delete it first to replace it.')
        except RefusedError as error:
            problems.append(f"{path}: {error}")
            continue
        skill = Skill.objects.create(user=user, kind=own, name=name, source=source)
        SkillFile.objects.bulk_create(
            SkillFile(skill=skill, path=str(each.relative_to(path.parent)), content=content)
            for each, content in files.items()
            if is_skill and each != path and next((up for up in each.parents if up in folders), None) == path.parent
        )
        added.append(name)
    if not (added or problems):
        raise RefusedError("There is no SKILL.md or agent file in that.")
    return added, problems


def zipped(user: User, entries: list[Entry]) -> io.BytesIO:
    """Laid out as a .claude folder is."""
    with zipfile.ZipFile(made := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            main = f"skills/{entry.name}/SKILL.md" if entry.kind == SkillKind.SKILL else f"agents/{entry.name}.md"
            archive.writestr(main, entry.read.source)
            for name in entry.file_names(user):
                archive.writestr(f"skills/{entry.name}/{name}", entry.file(user, name))
    made.seek(0)
    return made
