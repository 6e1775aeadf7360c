"""Work that a Celery task does for a user, with progress, a cancel, and another try if its worker dies."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from celery import current_app
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import Error, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from apps.core import live
from apps.core.errors import EXPECTED, BusyError, RefusedError
from apps.core.models import Job

log = logging.getLogger(__name__)
MOST_TRIES, MOST_WAITING, BEAT_SECONDS = 3, 20, 0.3
KEEP_GUARDS: list[Callable[[Any, int], None]] = []  # each may refuse a user so many more bytes


def start(user: Any, function: str, queue: str, **arguments: Any) -> Job:
    """`function` is the dotted name of one that takes a Working and these arguments, and returns a report."""
    if not user.is_superuser and user.jobs.filter(state=Job.State.RUNNING).count() >= MOST_WAITING:
        raise BusyError(f"You have {MOST_WAITING} jobs waiting. Try again when some have ended.")
    _queue(job := Job.objects.create(user=user, function=function, queue=queue, arguments=arguments))
    return job


def _queue(job: Job) -> None:
    transaction.on_commit(
        partial(current_app.send_task, "apps.core.tasks.run_job", [job.id], queue=job.queue), robust=True
    )


def end(job: Job, state: str, **fields: Any) -> bool:
    is_ended = Job.objects.filter(id=job.id, state=Job.State.RUNNING).update(
        state=state, touched=timezone.now(), **fields
    )
    live.tell(job.user, {"type": "jobs"})
    return bool(is_ended)


class Working:
    def __init__(self, job: Job) -> None:
        self.job, self.user, self.share, self.kept = job, job.user, 0.0, dict[str, Any]()
        self.over = threading.Event()

    def progress(self, share: float) -> None:
        if self.over.is_set():
            raise RefusedError("It was cancelled.")
        self.share = share

    def keep(self, path: Path) -> None:
        """For the user to download."""
        for guard in KEEP_GUARDS:
            guard(self.user, path.stat().st_size)
        with path.open("rb") as file:
            name = default_storage.save(f"exports/{self.job.id}{path.suffix}", File(file))
        self.kept = {"file": name, "file_name": path.name, "size": path.stat().st_size}

    def beat(self) -> None:
        row = Job.objects.filter(id=self.job.id, state=Job.State.RUNNING, tries=self.job.tries)
        while not self.over.wait(BEAT_SECONDS):
            try:
                if not row.update(progress=self.share, touched=timezone.now()):
                    self.over.set()
            except Error:
                connection.close()
            live.send_now(self.user, {"type": "jobs"})
        connection.close()


@transaction.atomic
def _hold(id: int) -> Job | None:
    """A job past its user's quota waits, and holds no worker."""
    free = Job.objects.filter(id=id, state=Job.State.RUNNING, is_held=False)
    user: Any = get_user_model().objects.select_for_update(no_key=True).filter(id__in=free.values("user")).first()
    if not user or (
        not user.is_superuser and user.jobs.filter(state=Job.State.RUNNING, is_held=True).count() >= user.most_jobs
    ):
        return None
    is_won = free.update(is_held=True, tries=F("tries") + 1, touched=timezone.now())
    return Job.objects.select_related("user").get(id=id) if is_won else None


def run(id: int) -> None:
    if not (job := _hold(id)):
        return
    work = Working(job)
    threading.Thread(target=work.beat, name="job", daemon=True).start()
    try:
        report = import_string(job.function)(work, **job.arguments)
        if not end(job, Job.State.DONE, progress=1, report=report, **work.kept) and work.kept:
            default_storage.delete(work.kept["file"])
    except Exception as error:
        if not (is_expected := isinstance(error, (*EXPECTED, OSError))):
            log.exception("Job %s failed", id)
        with suppress(Error):
            end(
                job,
                Job.State.FAILED,
                report=[str(error) if is_expected else "It failed through a fault in ATRI. See its log."],
            )
    finally:
        work.over.set()
    if not job.user.is_superuser and (
        waiting := Job.objects.filter(user=job.user, state=Job.State.RUNNING, is_held=False).first()
    ):
        _queue(waiting)


def resume() -> None:
    lapsed = Job.objects.filter(
        state=Job.State.RUNNING, touched__lt=timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    )
    for job in lapsed.select_related("user"):
        if job.tries >= MOST_TRIES:
            end(job, Job.State.FAILED, report=[f"Its worker died {MOST_TRIES} times."])
        elif lapsed.filter(id=job.id).update(is_held=False, touched=timezone.now()):
            _queue(job)
