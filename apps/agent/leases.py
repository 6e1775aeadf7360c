"""Only the holder of a run's lease may write to it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from uuid import uuid4

from django.db import DatabaseError, connection, transaction
from django.db.models import Q
from django.utils import timezone

from apps.agent import events
from apps.agent.models import Chat, Message, Run

SECONDS = 15


class LeaseLostError(Exception):
    """The run was stopped, or another worker took it over."""


def expiry() -> datetime:
    return timezone.now() + timedelta(seconds=SECONDS)


class Lease:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._held = Run.objects.filter(id=run.id, holder=run.holder, status=Run.Status.ACTIVE)

    @contextmanager
    def step(self) -> Iterator[Chat]:
        """A transaction on the chat, entered only while the lease holds."""
        with transaction.atomic():
            chat = Chat.objects.select_for_update().filter(id=self.run.chat_id).first()
            if not chat or not self._held.exists():
                raise LeaseLostError
            yield chat

    def keep(self, ended: threading.Event) -> None:
        while not ended.wait(SECONDS / 3):
            with suppress(DatabaseError):
                self._held.update(held_until=expiry())
            connection.close()


@contextmanager
def hold(run_id: int) -> Iterator[Lease | None]:
    """The lease on a run, unless it has ended or somebody alive has it."""
    holder = uuid4().hex
    free = Run.objects.filter(Q(holder="") | Q(held_until__lt=timezone.now()), id=run_id, status=Run.Status.ACTIVE)
    run = (
        Run.objects.filter(id=run_id, holder=holder).first()
        if free.update(holder=holder, held_until=expiry())
        else None
    )
    if not run:
        yield None
        return
    lease, ended = Lease(run), threading.Event()
    threading.Thread(target=lease.keep, args=[ended], name="lease", daemon=True).start()
    try:
        with suppress(LeaseLostError):
            yield lease
    finally:
        ended.set()


def end(chat: Chat, run: Run, status: str, notice: str = "") -> None:
    """End a run of a locked chat, keeping whatever its last reply had said."""
    Run.objects.filter(id=run.id).update(status=status)
    changed = list(run.messages.filter(complete=False))
    for message in changed:
        message.complete = True
    events.emit(
        chat, *changed, *([Message(chat=chat, run=run, role=Message.Role.NOTICE, text=notice)] if notice else [])
    )
