"""Stores a reply's words as they arrive and sends them on, a few at a time."""

import threading
from typing import Literal

from django.db import connection

from apps.agent import events
from apps.agent.leases import Lease
from apps.agent.models import Message

BATCH_SECONDS = 0.015


class Stream:
    """A thread of its own does the writing, so words are never held back until the next ones come."""

    def __init__(self, lease: Lease, message: Message) -> None:
        self.lease, self.message = lease, message
        self._waiting: dict[str, str] = {}
        self._news = threading.Condition()
        self._ended = threading.Event()
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._write, name="reply", daemon=True)

    def __enter__(self) -> "Stream":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._news:
            self._ended.set()
            self._news.notify()
        self._thread.join()
        if self._failure:
            raise self._failure

    def add(self, part: Literal["text", "thinking"], words: str) -> None:
        if self._failure:
            raise self._failure
        with self._news:
            self._waiting[part] = self._waiting.get(part, "") + storable(words)
            self._news.notify()

    def _write(self) -> None:
        try:
            while more := self._next():
                for part, words in more.items():
                    setattr(self.message, part, getattr(self.message, part) + words)
                with self.lease.step() as chat:
                    events.emit_words(chat, self.message, more)
                self._ended.wait(BATCH_SECONDS)
        except Exception as error:
            self._failure = error
        finally:
            connection.close()

    def _next(self) -> dict[str, str]:
        with self._news:
            self._news.wait_for(lambda: self._waiting or self._ended.is_set())
            more, self._waiting = self._waiting, {}
        return more


def storable(text: str) -> str:
    """PostgreSQL holds no NUL, and nothing holds half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
