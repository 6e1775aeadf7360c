"""Users' exports as songs of the library. Each user's lie in a folder named by their id."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from apps.accounts import quotas
from apps.accounts.models import User
from apps.core.errors import MissingError, RefusedError
from apps.core.files import replacing
from apps.core.models import Job
from apps.library import folders
from apps.library.files.tags import READERS
from apps.library.models import Directory, Song
from apps.library.scanning import Scan


def _root() -> Path:
    return (settings.DATA_DIR / "Mixes").resolve()


def _scan() -> None:
    Scan(folders.add(str(_root()))).run()


def stored_bytes(user: User) -> int:
    return sum(path.stat().st_size for path in (_root() / str(user.id)).glob("[!.]*"))


def keep(job: Job) -> str:
    """Copies an export into the library's own folder, and gives its name there."""
    name = Path(job.file_name)
    if not job.file or name.suffix[1:] not in READERS:
        raise RefusedError("Only an export that is one sound file can go to the library.")
    quotas.check_storage(job.user, job.size)
    path = _root() / str(job.user_id) / f"{name.stem} ({job.id}){name.suffix}"
    with replacing(path) as place, place.open("wb") as copy, job.file.open("rb") as file:
        shutil.copyfileobj(file, copy)
    _scan()
    return path.name


def removable(user: User, songs: Iterable[Song]) -> set[int]:
    """The ids of those that are the user's own mixes or, for the owner, anyone's."""
    homes = {song.id: song.directory_id for song in songs if not song.is_missing}
    paths = Directory.objects.filter(id__in=set(homes.values())).values_list("id", "path")
    root, own = os.fsencode(_root()), set()
    for id, path in paths:
        above, maker = os.path.split(bytes(path))
        if above == root and (user.is_superuser or maker == b"%d" % user.id):
            own.add(id)
    return {id for id, home in homes.items() if home in own}


def remove(user: User, id: int) -> None:
    """Its file is deleted, and it leaves everyone's lists."""
    if not (song := Song.objects.filter(id=id).first()) or not removable(user, [song]):
        raise MissingError("That mix does not exist, or is not yours.")
    song.path.unlink(missing_ok=True)
    song.delete()
    _scan()
