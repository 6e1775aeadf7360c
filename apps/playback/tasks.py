from celery import shared_task

from apps.playback import takes


@shared_task
def finish_takes() -> None:
    takes.finish_abandoned()
