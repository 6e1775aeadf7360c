"""The one way from a path that a user or a model wrote to a file."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from apps.core.errors import ForbiddenError, MissingError, RefusedError
from apps.core.files import replacing
from apps.core.registry import Call
from apps.workspace.models import Export


def resolve(call: Call, path: str) -> Path:
    if "\0" in path or not path.strip():
        raise RefusedError("Give the path of a file.")
    if call.folder:
        return (call.folder / Path(path).expanduser()).resolve()
    root = (settings.WORKSPACE_ROOT / str(call.user.pk)).resolve()
    if root not in (found := (root / path).resolve()).parents:
        raise ForbiddenError(f'"{path}" is outside the workspace. Use a relative path, such as "songs/demo.mid".')
    return found


@contextmanager
def exporting(call: Call, path: str) -> Iterator[Path]:
    """A path to write an export to. It then takes the place of `path`, unless that is a file we did not write."""
    target = resolve(call, path)
    exports = Export.objects.filter(user=call.user, path=str(target))
    if target.exists() and not (target.is_file() and exports.filter(digest=_digest(target)).exists()):
        raise RefusedError(f'"{path}" exists and ATRI did not write it, so it was left alone. Choose another name.')
    with replacing(target) as temporary:
        yield temporary
        Export.objects.create(user=call.user, path=str(target), digest=(digest := _digest(temporary)))
    exports.exclude(digest=digest).delete()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def existing(call: Call, path: str) -> Path:
    if not (found := resolve(call, path)).is_file():
        raise MissingError(f'There is no file "{path}".')
    return found
