from celery import shared_task

from apps.memory import chores


@shared_task
def work_queue() -> None:
    chores.work()
