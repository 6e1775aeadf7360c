from celery import shared_task

from apps.core import jobs


@shared_task
def run_job(id: int) -> None:
    jobs.run(id)


@shared_task
def resume_jobs() -> None:
    jobs.resume()
