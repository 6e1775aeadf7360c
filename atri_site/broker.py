"""A Celery broker inside the server process. kombu's own polls, which delays each task by half a second."""

import threading
from queue import Empty
from typing import Any

from kombu.transport import memory

_arrived = threading.Event()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        _arrived.set()


class Transport(memory.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:
        _arrived.clear()
        try:
            self.cycle.get(self._deliver)
        except Empty:
            if not _arrived.wait(timeout):
                raise TimeoutError from None
