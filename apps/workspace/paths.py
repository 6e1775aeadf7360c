"""The one way from a path that a user or a model wrote to a file."""

import hashlib
import os
import stat
import tempfile
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from apps.accounts.quotas import check_storage
from apps.core.errors import ForbiddenError, MissingError, RefusedError
from apps.core.text import storable
from apps.core.tooling import Call
from apps.workspace.models import Export
from apps.workspace.pinned import Pinned

INSIDE = "/workspace"  # where the sandbox shows it
DEEPEST = 100
SKIPPED = (".git", "node_modules", "__pycache__", ".venv")


def root_of(user: Any) -> Pinned:
    (root := settings.WORKSPACE_ROOT / str(user.pk)).mkdir(parents=True, exist_ok=True)
    return Pinned(root.resolve())


def inside(user: Any, path: str) -> Pinned:
    root = root_of(user)
    try:
        found = Pinned(os.path.realpath(root / f"{path}/".removeprefix(f"{INSIDE}/")) if path else root)
    except ValueError:
        raise RefusedError("That is not a path.") from None
    if not found.is_relative_to(root):
        raise ForbiddenError(f'"{path}" is outside the workspace. Use a relative path, such as "songs/demo.mid".')
    return found


def as_saved(user: Any, path: str) -> str:
    """The path of a file that is found by its name, such as SKILL.md, in whatever letter case that name has."""
    folder, slash, name = path.rpartition("/")
    try:
        names = os.listdir(inside(user, folder))  # noqa: PTH208
    except RefusedError, OSError:
        return path
    alike = [each for each in names if each.casefold() == name.casefold()]
    return path if name in alike or not alike else folder + slash + min(alike)


def name_of(user: Any, path: Pinned) -> str:
    return storable(path.relative_to(root_of(user)).as_posix())


def resolve(call: Call, path: str) -> Pinned:
    if "\0" in path or not path.strip():
        raise RefusedError("Give the path of a file.")
    return Pinned((call.folder / Path(path).expanduser()).resolve()) if call.folder else inside(call.user, path)


def existing(call: Call, path: str) -> Pinned:
    if not os.path.isfile(found := resolve(call, path)):  # noqa: PTH113  (a name may be too long)
        raise MissingError(f'There is no file "{path}".')
    return found


def walk(folder: Pinned, skipped: Container[str] = SKIPPED) -> Iterator[tuple[Pinned, os.stat_result]]:
    """Everything under a folder, without following links. Unless told otherwise, not what tools generate."""
    for name, facts in folder.entries():
        yield folder / name, facts
        if stat.S_ISDIR(facts.st_mode) and name not in skipped and len(folder.parts) < DEEPEST:
            with suppress(OSError):  # it has gone since, or may not be read
                yield from walk(folder / name, skipped)


@contextmanager
def exporting(call: Call, path: str) -> Iterator[Path]:
    """A path to write an export to. It, and whatever is written beside it, then goes to `path`'s folder.

    Nothing does if that would overwrite a file which we did not write.
    """
    target = resolve(call, path)
    _check_ours(call, target)
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / target.name
        made = {target.with_name(each.name): each for each in Path(folder).iterdir()}
        for place in made:
            _check_ours(call, place)
        check_storage(call.user, sum(each.stat().st_size for each in made.values()))
        for place, each in made.items():
            Export.objects.create(user=call.user, path=str(place), digest=(digest := digest_of(each)))
            with each.open("rb") as content:
                place.store(content)
            Export.objects.filter(user=call.user, path=str(place)).exclude(digest=digest).delete()


def _check_ours(call: Call, target: Pinned) -> None:
    ours = Export.objects.filter(user=call.user, path=str(target))
    if target.exists() and not (target.is_file() and ours.filter(digest=digest_of(target)).exists()):
        raise RefusedError(
            f'"{target.name}" exists and ATRI did not write it, so it was left alone. Choose another name.'
        )


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
