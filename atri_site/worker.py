"""A Celery worker inside this process."""

import threading

from atri_site.celery import app

THREADS = 32  # an agent's turn mostly waits for its model


def start(with_clock: bool) -> None:
    """The clock resumes lost work and starts what is scheduled."""

    def work() -> None:
        from celery.beat import EmbeddedService

        app.loader.import_default_modules()
        if with_clock:
            EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler").start()
        quiet = {"without_heartbeat": True, "without_mingle": True, "without_gossip": True}
        app.WorkController(pool_cls="threads", concurrency=THREADS, **quiet).start()

    threading.Thread(target=work, name="celery", daemon=True).start()
