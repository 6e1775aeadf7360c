"""The threads that answer requests, and make the edits that come on sockets.

Python runs one thread at a time. Many of them at once only take the interpreter from each other, and from the loop that relays
the sound. So under pressure requests take turns, and a slow one goes on beside the next. The thread that worked last is used
first, since each thread in use keeps freed memory for itself.
"""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import copy_context
from typing import Any

from apps.core.attended import Attended
from apps.core.pressure import pressure

MOST, TURNS, TURN_SECONDS = 128, 2, 0.1


class Threads:
    def __init__(self) -> None:
        self.turns, self.idle = asyncio.Semaphore(TURNS), asyncio.LifoQueue[Attended]()
        for _ in range(MOST):
            self.idle.put_nowait(Attended(1, "request"))  # its thread starts on first use

    async def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        async with self.turns if pressure() else nullcontext():
            thread = await self.idle.get()
            work = asyncio.get_running_loop().run_in_executor(thread, copy_context().run, function, *arguments)
            work.add_done_callback(lambda _: self.idle.put_nowait(thread))
            await asyncio.wait([work], timeout=TURN_SECONDS)
        return await asyncio.shield(work)


threads = Threads()
