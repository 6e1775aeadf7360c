"""Adding, scanning and removing the library's folders."""

import os
import re
from pathlib import Path

from django.conf import settings
from django.db import transaction

from apps.accounts.models import User
from apps.core import jobs
from apps.core.errors import RefusedError
from apps.core.models import Job
from apps.core.text import storable
from apps.library import storing
from apps.library.files.listing import is_skipped
from apps.library.models import Directory, Folder


def private_folders() -> set[Path]:
    """They hold users' own files, so no scan of a folder around them enters them."""
    return {Path(each).resolve() for each in (settings.DATA_DIR, settings.WORKSPACE_ROOT, settings.MEDIA_ROOT)}


def _reaches(outer: Path, inner: Path) -> bool:
    """Whether a scan of one folder takes in the other."""
    if not inner.is_relative_to(outer):
        return False
    between = (each for each in (inner, *inner.parents) if len(each.parts) > len(outer.parts))
    return not any(is_skipped(each.name) or each in private_folders() for each in between)


@transaction.atomic
def add(text: str) -> Folder:
    """One inside a known folder gives that folder. One around known folders takes them over."""
    text = re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip())  # file managers copy a path in quotes
    path = Path(os.path.expanduser(text))  # noqa: PTH111  (pathlib's raises for an unknown user)
    if not path.is_absolute():
        raise RefusedError("Give the folder's whole path on the server, such as /home/me/Music.")
    if not os.path.isdir(path):  # noqa: PTH112  (pathlib's raises for too long a name)
        raise RefusedError(f"{storable(str(path))} is not a folder on the server.")
    if storable(name := str(path := path.resolve())) != name:
        raise RefusedError("That folder's name is not valid text. Rename it, or add the folder above it.")
    known = list(Folder.objects.all())
    if around := next((each for each in known if _reaches(Path(each.path), path)), None):
        return around
    folder = Folder.objects.create(path=name)
    for inside in (each for each in known if _reaches(path, Path(each.path))):
        Directory.objects.filter(folder=inside).update(folder=folder, stamp=0)
        inside.delete()
    return folder


@transaction.atomic
def start_scan(folder: Folder, user: User) -> Job:
    """Or gives the one that is running."""
    folder = Folder.objects.select_for_update().get(id=folder.id)
    if not (job := folder.job) or job.state != Job.State.RUNNING:
        Job.objects.filter(id=folder.job_id or 0).delete()
        folder.job = job = jobs.start(user, "apps.library.scanning.run", "scans", folder=folder.id)
        folder.save()
        storing.announce()
    return job


def remove(folder: Folder) -> None:
    """Its songs become missing, so playlists are whole again when it is added from another place."""
    directories = folder.directories.values_list("id", flat=True)
    if folder.job:
        jobs.end(folder.job, Job.State.CANCELLED)
    storing.lose_directories(list(directories.all()))
    with transaction.atomic():  # with what a scan stored meanwhile
        Folder.objects.select_for_update().filter(id=folder.id).exists()
        storing.lose_directories(list(directories.all()))
        folder.delete()
    storing.tidy()
