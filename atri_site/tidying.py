"""Clearing away what nobody needs. Each round does a bounded amount, and the next goes on."""

import re
import shutil
import time
from datetime import timedelta
from itertools import islice
from typing import Any

import platformdirs
from celery import shared_task
from django.core.files.storage import default_storage
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from filelock import Timeout

from apps.accounts.models import Login, Token
from apps.agent.models import Message
from apps.core.models import Job
from apps.playback.models import Take
from apps.projects import assets
from apps.projects.models import Asset, Project
from atri_site import backups
from audio_host.cache import Cache

MOST = 500  # of each kind in a round
KEPT, IN_FLIGHT = timedelta(days=7), timedelta(days=1)
KEPT_KERNELS, KERNEL_DAYS = 3, 30


@shared_task
def tidy() -> None:
    try:
        with backups.lock().acquire(blocking=False):
            _rows()
            _files()
    except Timeout:
        return
    _caches()


def _rows() -> None:
    now = timezone.now()
    spent: list[QuerySet[Any]] = [
        Login.objects.filter(expire_date__lt=now),
        Token.objects.filter(expires__lt=now),
        Job.objects.filter(touched__lt=now - KEPT).exclude(state=Job.State.RUNNING),
        Project.objects.filter(ready=False, updated__lt=now - IN_FLIGHT),  # its import died
        assets.unused().filter(created__lt=now - KEPT),
    ]
    for rows in spent:
        rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:MOST])).delete()


def _files() -> None:
    """A file is written before its row, so a young one may yet get one."""
    stored = {folder: set(backups.stored_files(f"{folder}/")) for folder in ("assets", "exports", "images", "takes")}
    unnamed = stored["assets"] - {f"assets/{hash}" for hash in Asset.objects.values_list("hash", flat=True)}
    unnamed |= stored["exports"] - set(Job.objects.values_list("file", flat=True))
    unnamed |= stored["images"] and stored["images"] - _images_in_chats()
    takes = set(map(str, Take.objects.values_list("id", flat=True)))
    unnamed |= {name for name in stored["takes"] if name.split("/")[1] not in takes}
    old = (name for name in unnamed if default_storage.get_modified_time(name) < timezone.now() - IN_FLIGHT)
    for name in islice(old, MOST):
        if not Asset.objects.filter(hash=name.removeprefix("assets/")).exists():  # it may have been added again
            default_storage.delete(name)


def _images_in_chats() -> set[str]:
    both = Concat(Cast("images", TextField()), Cast("calls", TextField()))
    texts = Message.objects.annotate(both=both).filter(both__contains='"hash"').values_list("both", flat=True)
    return {f"images/{hash}" for text in texts.iterator(100) for hash in re.findall(r'"hash": ?"(\w+)"', text)}


def _caches() -> None:
    Cache.usual().make_room(0)
    versions = sorted(
        (each.stat().st_mtime, each) for each in (platformdirs.user_cache_path("atri") / "kernels").glob("*")
    )
    for made, folder in versions[:-KEPT_KERNELS]:
        if time.time() - made > KERNEL_DAYS * 24 * 3600:
            shutil.rmtree(folder, ignore_errors=True)
