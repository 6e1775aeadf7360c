"""Taking access away. Each app that works for a user listens to `lost`, and stops."""

import shutil
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.dispatch import Signal

from apps.accounts.models import User
from apps.core import jobs
from apps.core.models import Job

lost = Signal()  # with `user`, and `project`: the id of the one that they lost, or None for everything
leaving = Signal()  # with `user`, just before all that is theirs is deleted


def withdraw(user: User, project: int | None = None) -> None:
    User.objects.filter(id=user.id).update(revision=F("revision") + 1)
    for job in user.jobs.filter(state=Job.State.RUNNING):
        if project is None or job.arguments.get("project") == project:
            jobs.end(job, Job.State.CANCELLED)
    lost.send(User, user=user, project=project)


@transaction.atomic
def disable(user: User) -> None:
    User.objects.filter(id=user.id).update(is_active=False)
    user.logins.all().delete()
    withdraw(user)


def remove(user: User) -> None:
    disable(user)
    with transaction.atomic():
        for root in (settings.WORKSPACE_ROOT, settings.DATA_DIR / "Mixes"):
            transaction.on_commit(partial(shutil.rmtree, root / str(user.pk), ignore_errors=True))
        leaving.send(User, user=user)
        user.delete()
