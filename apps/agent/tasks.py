from celery import shared_task
from django.db import transaction
from django.utils import timezone

from apps.agent import leases, loop, subagents, timeline, turns
from apps.agent.models import Run, Schedule
from apps.core.errors import EXPECTED
from apps.core.prepared import prepared

_waiting = Run.objects.filter(status=Run.Status.ACTIVE, holder="", chat__owner__is_superuser=False).order_by("id")
_next_of_its_user = prepared(lambda run: _waiting.filter(chat__owner__chats__runs=run).values_list("id")[:1])


@shared_task
def advance_run(run_id: int) -> None:
    if loop.advance(run_id):  # its place in its user's quota is free again
        for (waiting,) in _next_of_its_user(run_id):
            advance_run.delay(waiting)


@shared_task
def hear_from_agent(chat_id: int) -> None:
    subagents.hear(chat_id)


@shared_task
def trace_run(run_id: int) -> None:
    if timeline.is_traced() and (run := Run.objects.filter(id=run_id).first()):
        timeline.export(run)


@shared_task
def resume_runs() -> None:
    """Queue again each run whose task or worker was lost, and each parent that was not told of its subagents."""
    lapsed = Run.objects.filter(status=Run.Status.ACTIVE, held_until__lt=timezone.now())
    for run_id in lapsed.values_list("id", flat=True):
        if lapsed.filter(id=run_id).update(holder="", held_until=leases.expiry()):
            advance_run.delay(run_id)
    waiting = Run.objects.filter(status=Run.Status.WAITING, held_until__lt=timezone.now())
    for chat_id in waiting.values_list("chat_id", flat=True):
        subagents.hear(chat_id)


@shared_task
def run_schedules() -> None:
    """Each time starts a new chat. Times that were missed count as one, and none starts while the last is still going."""
    due = Schedule.objects.filter(enabled=True, due__lte=timezone.now(), user__is_active=True)
    for schedule in due.select_related("user"):
        with transaction.atomic():
            if not due.filter(id=schedule.id).update(due=schedule.next_time()):
                continue
            if Run.objects.filter(chat=schedule.last_chat or 0, status__in=Run.OPEN).exists():
                continue
            chat = turns.new_chat(schedule.user, channel="schedule", unattended=True, title=schedule.prompt[:80])
            Schedule.objects.filter(id=schedule.id).update(last_chat=chat.id)
            try:
                turns.say(chat, schedule.prompt, "scheduled", {"project": schedule.project} if schedule.project else {})
            except EXPECTED as error:
                turns.inform(chat, str(error))
