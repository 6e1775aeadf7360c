import threading

from celery import shared_task

from apps.memory import chores

MOST_SHIFTS = 2  # in a process; behind a slow model they would gather until no thread was left for a turn
_shifts = threading.Semaphore(MOST_SHIFTS)


@shared_task
def work_queue() -> None:
    if _shifts.acquire(blocking=False):
        try:
            chores.work()
        finally:
            _shifts.release()
