"""Reads batches of files on every core, in order, and only a few ahead."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor

from apps.library.files.reading import Found, Wanted, read

WORTH_PROCESSES = 1000  # files
MOST_PROCESSES = 8


def read_all[T](batches: Iterable[tuple[list[Wanted], T]], files: int) -> Generator[tuple[Found, T]]:
    if files < WORTH_PROCESSES or multiprocessing.current_process().daemon:  # which may have no children
        yield from ((read(batch), note) for batch, note in batches)
        return
    count = min(os.cpu_count() or 1, MOST_PROCESSES)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)
    coming: deque[tuple[Future[Found], T]] = deque()
    try:
        for batch, note in batches:
            coming.append((pool.submit(read, batch), note))
            if len(coming) > 2 * count:
                first, note = coming.popleft()
                yield first.result(), note
        yield from ((each.result(), note) for each, note in coming)
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl+C is the parent's to handle, and however the parent ends, so does this process."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    gc.set_threshold(20_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
