"""How a busy server shares its interpreter between the sockets' loop and the threads.

Each call to SQLite or to a socket offers the interpreter to whoever waits for it. With the loop waiting, an edit is a hundred
such exchanges, and each must wake a thread. So under pressure from a crowd, the loop stands still a moment for what it hands
over, and work that can wait gives way to the loop. One musician on a busy computer is no crowd, and might hear the pause.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from weakref import WeakKeyDictionary

from django.db import connection

from apps.core.pressure import pressure

STILL_SECONDS = 0.02  # in one round of the loop, however much it hands over
IDLE_SECONDS, PATIENCE_SECONDS = 0.001, 0.2  # what two rounds take with nothing to do, and the longest wait for that
CROWD, CROWD_SECONDS = 100, 4  # so many jobs within so long
_recent: deque[tuple[float, asyncio.AbstractEventLoop]] = deque(maxlen=CROWD)
_deadlines: WeakKeyDictionary[asyncio.AbstractEventLoop, float] = WeakKeyDictionary()


class _Job(threading.local):
    let_go = threading.Event()  # the loop stands still for this thread until it is set


_job = _Job()


def _crowded_loop() -> asyncio.AbstractEventLoop | None:
    is_crowd = len(_recent) == CROWD and time.monotonic() - _recent[0][0] < CROWD_SECONDS
    return _recent[-1][1] if is_crowd and pressure() else None


class Attended(ThreadPoolExecutor):
    def submit[**P, T](self, function: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> Future[T]:
        let_go = threading.Event()

        def work() -> T:
            _job.let_go = let_go
            return function(*arguments, **options)

        (future := super().submit(work)).add_done_callback(lambda _: let_go.set())
        _recent.append((now := time.monotonic(), loop := asyncio.get_running_loop()))
        if _crowded_loop():
            if loop not in _deadlines:
                _deadlines[loop] = now + STILL_SECONDS
                loop.call_soon(_deadlines.pop, loop)
            let_go.wait(_deadlines[loop] - now)
        return future


def give_way() -> None:
    """Between the pieces of work that can wait, let a crowded loop catch up. Never with the database locked."""
    if (loop := _crowded_loop()) and loop.is_running() and not connection.in_atomic_block:
        _job.let_go.set()
        wait([idle := asyncio.run_coroutine_threadsafe(_until_idle(), loop)], PATIENCE_SECONDS)
        idle.cancel()


async def _until_idle() -> None:
    began = float("-inf")
    while time.monotonic() - began > IDLE_SECONDS:
        began = time.monotonic()
        for _ in range(2):
            await asyncio.sleep(0)
