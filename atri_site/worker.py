"""A Celery worker, inside the server or as `atri worker`."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from celery.concurrency.thread import TaskPool

from atri_site import tuning
from atri_site.celery import app

THREADS = 32  # an agent's turn mostly waits for its model


class Pool(TaskPool):
    """Each task has a new thread. glibc and numpy keep freed blocks for a thread until it ends, and those pin the heap."""

    def on_apply(self, target: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return super().on_apply(partial(_in_new_thread, target), *arguments, **options)


def _in_new_thread(target: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    with ThreadPoolExecutor(1, "task") as own:
        return own.submit(target, *arguments, **options).result()


def start(with_clock: bool) -> None:
    import celery.events  # noqa: F401  # its modules import each other, and would deadlock the worker with a first request

    threading.Thread(target=work, args=[with_clock], name="celery", daemon=True).start()


def work(with_clock: bool, queues: Sequence[str] = (), threads: int = THREADS) -> None:
    """The clock resumes lost work and starts what is scheduled. Each of its tasks may be asked for by several clocks."""
    from celery.beat import EmbeddedService

    app.loader.import_default_modules()
    tuning.keep_pauses_short()
    if with_clock:
        EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler").start()
    quiet = {"without_heartbeat": True, "without_mingle": True, "without_gossip": True}
    app.WorkController(pool_cls=Pool, concurrency=threads, queues=list(queues) or None, **quiet).start()
