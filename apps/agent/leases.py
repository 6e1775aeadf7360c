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
from django.utils import timezone

from apps.accounts.models import User
from apps.agent import events
from apps.agent.models import Chat, Run
from apps.core.attended import give_way
from apps.core.errors import MissingError
from apps.core.prepared import among, first, prepared, update

WATCH_SECONDS = 0.25
_held: dict[str, Lease] = {}
_active = Run.objects.filter(status=Run.Status.ACTIVE)
_chat = prepared(lambda id: Chat.objects.filter(id=id))
_still_held = prepared(lambda *holders: _active.filter(holder__in=holders).values_list("holder"))
_locked = prepared(lambda id: _active.select_for_update(no_key=True).filter(id=id))
_taken = prepared(lambda user: _active.filter(chat__owner=user).exclude(holder=""))
_locked_owner = prepared(
    lambda run: User.objects.select_for_update(no_key=True).filter(id__in=_active.filter(id=run).values("chat__owner"))
)


class LeaseLostError(Exception):
    """The run was stopped, or another worker took it over."""


def expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


class Lease:
    def __init__(self, run: Run, owner: User) -> None:
        self.run, self.owner, self.lost = run, owner, threading.Event()
        self._began = time.monotonic() - run.seconds

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def chat(self) -> Chat:
        """As it is now, without a lock."""
        give_way()
        if not (chat := first(_chat(self.run.chat_id))):
            raise LeaseLostError
        chat.owner = self.owner
        return chat

    @contextmanager
    def step(self) -> Iterator[Chat]:
        """A transaction on the chat, entered only while the lease holds."""
        give_way()
        with transaction.atomic():
            try:
                chat = events.lock(self.run.chat_id)
            except MissingError:
                raise LeaseLostError from None
            if not any(run.holder == self.run.holder for run in _locked(self.run.id)):
                raise LeaseLostError
            chat.owner, self.run.seconds = self.owner, self.seconds
            update(self.run, "seconds")
            yield chat

    def check(self) -> None:
        if self.lost.is_set():
            raise LeaseLostError


@contextmanager
def hold(run_id: int) -> Iterator[Lease | None]:
    """The lease on a run, unless it has ended, or waits, or somebody alive has it."""
    holder = uuid4().hex
    if not (lease := _take(run_id, holder)):
        yield None
        return
    _held[holder] = lease
    _keeper().set()
    try:
        with suppress(LeaseLostError):
            yield lease
    finally:
        del _held[holder]


def _take(run_id: int, holder: str) -> Lease | None:
    """A run past its user's quota waits, and holds no worker."""
    give_way()
    with transaction.atomic():
        user, now = first(_locked_owner(run_id)), timezone.now()
        if not user or not (run := first(_locked(run_id))) or (run.holder and run.held_until >= now):
            return None
        if not user.is_superuser and sum(each.held_until >= now for each in _taken(user.id)) >= user.most_runs:
            return None
        run.holder, run.held_until = holder, expiry()
        update(run, "holder", "held_until")
    return Lease(run, user)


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
            try:
                if time.monotonic() - renewed > settings.LEASE_SECONDS / 3:
                    renewed = time.monotonic()
                    _active.filter(holder__in=leases).update(held_until=expiry())
                for holder in leases.keys() - {holder for (holder,) in among(_still_held, any_of=leases)}:
                    leases[holder].lost.set()
            except Error:
                connection.close()

    threading.Thread(target=keep, name="leases", daemon=True).start()
    return needed
