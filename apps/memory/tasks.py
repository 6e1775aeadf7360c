from celery import shared_task


@shared_task
def work_queue() -> None:
    pass
