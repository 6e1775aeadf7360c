"""Only the holder of a run's lease may write to it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import cache
from uuid import uuid4

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import User
from apps.agent.models import Chat, Run

WATCH_SECONDS = 0.25
_held: dict[str, Lease] = {}


class LeaseLostError(Exception):
    """The run was stopped, or another worker took it over."""


def expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


class Lease:
    def __init__(self, run: Run) -> None:
        self.run, self.owner, self.lost = run, run.chat.owner, threading.Event()
        self._row = Run.objects.filter(id=run.id, holder=run.holder, status=Run.Status.ACTIVE)
        self._began = time.monotonic() - run.seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @contextmanager
    def step(self) -> Iterator[Chat]:
        """A transaction on the chat, entered only while the lease holds."""
        with transaction.atomic():
            chat = Chat.objects.select_for_update().filter(id=self.run.chat_id).first()
            if not chat or not self._row.update(seconds=self.seconds):
                raise LeaseLostError
            chat.owner = self.owner
            yield chat

    def check(self) -> None:
        if self.lost.is_set():
            raise LeaseLostError


@contextmanager
def hold(run_id: int) -> Iterator[Lease | None]:
    """The lease on a run, unless it has ended, or waits, or somebody alive has it."""
    holder = uuid4().hex
    if not (run := _take(run_id, holder)):
        yield None
        return
    _held[holder] = Lease(run)
    _keeper().set()
    try:
        with suppress(LeaseLostError):
            yield _held[holder]
    finally:
        del _held[holder]


def _take(run_id: int, holder: str) -> Run | None:
    """A run past its user's quota waits, and holds no worker."""
    free = Run.objects.filter(Q(holder="") | Q(held_until__lt=timezone.now()), id=run_id, status=Run.Status.ACTIVE)
    with transaction.atomic():
        user = User.objects.select_for_update(no_key=True).filter(id__in=free.values("chat__owner")).first()
        if not user:
            return None
        held = Run.objects.filter(chat__owner=user, status=Run.Status.ACTIVE, held_until__gte=timezone.now()).exclude(
            holder=""
        )
        if (not user.is_superuser and held.count() >= user.most_runs) or not free.update(
            holder=holder, held_until=expiry()
        ):
            return None
    return Run.objects.filter(id=run_id, holder=holder).select_related("chat__owner").first()


@cache
def _keeper() -> threading.Event:
    """One thread renews this process's leases, and notices those that were taken away. The event wakes it."""
    needed = threading.Event()

    def keep() -> None:
        renewed = 0.0
        while needed.wait():
            time.sleep(WATCH_SECONDS)
            needed.clear()
            if not (leases := dict(_held)):
                connection.close()
                continue
            needed.set()
            rows = Run.objects.filter(holder__in=leases, status=Run.Status.ACTIVE)
            try:
                if time.monotonic() - renewed > settings.LEASE_SECONDS / 3:
                    renewed = time.monotonic()
                    rows.update(held_until=expiry())
                for holder in leases.keys() - rows.values_list("holder", flat=True):
                    leases[holder].lost.set()
            except Error:
                connection.close()

    threading.Thread(target=keep, name="leases", daemon=True).start()
    return needed
