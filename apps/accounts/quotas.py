"""What one member may use, so that the others are not starved. The owner has no limits."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db.models import Sum

from apps.accounts.models import User
from apps.core.errors import BusyError, FullError

MEASURES: list[Callable[[User], int]] = []  # each gives the bytes that an app keeps for a user
_rendering, _counting = Counter[int](), threading.Lock()


def storage_used(user: User) -> int:
    used = user.jobs.aggregate(size=Sum("size", default=0))["size"] + sum(measure(user) for measure in MEASURES)
    for folder, _, names in os.walk(settings.WORKSPACE_ROOT / str(user.pk)):
        for name in names:
            with suppress(OSError):
                used += Path(folder, name).lstat().st_size
    return used


def check_storage(user: User, more_bytes: int) -> None:
    if not user.is_superuser and storage_used(user) + more_bytes > user.storage_mb * 2**20:
        raise FullError(
            f"That would take {user} past {user.storage_mb} MB of storage. "
            "Delete files, delete projects for good, or ask the owner for more."
        )


@contextmanager
def rendering(user: User) -> Iterator[None]:
    """Around a render that is no job. Each process counts its own."""
    with _counting:
        if not user.is_superuser and _rendering[user.id] >= user.most_jobs:
            raise BusyError(f"You have {user.most_jobs} renders going. Try again when one has ended.")
        _rendering[user.id] += 1
    try:
        yield
    finally:
        with _counting:
            _rendering[user.id] -= 1
