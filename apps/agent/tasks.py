from celery import shared_task
from django.utils import timezone

from apps.agent import leases, loop
from apps.agent.models import Run


@shared_task
def advance_run(run_id: int) -> None:
    loop.advance(run_id)


@shared_task
def resume_runs() -> None:
    """Queue again each run whose task or worker was lost."""
    lapsed = Run.objects.filter(status=Run.Status.ACTIVE, held_until__lt=timezone.now())
    for run_id in lapsed.values_list("id", flat=True):
        if lapsed.filter(id=run_id).update(holder="", held_until=leases.expiry()):
            advance_run.delay(run_id)
