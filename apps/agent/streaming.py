"""A reply's words go to its followers as they arrive, and into the database twice a second."""

import time
from typing import Literal

from apps.agent.models import Chat, Message
from apps.agent.turn import Turn
from apps.core import live
from apps.core.text import storable

KEEP_SECONDS = 0.5


class Stream:
    """Each piece says where it goes, in characters, so that one which comes twice or after a gap does no harm."""

    def __init__(self, turn: Turn, message: Message) -> None:
        self.turn, self.message = turn, message
        self.heard = {"text": "", "thinking": ""}
        self._kept, self._kept_at = dict(self.heard), time.monotonic()

    def add(self, part: Literal["text", "thinking"], words: str) -> None:
        live.send_now(self.turn.chat, {"pieces": [self._piece(part, len(self.heard[part]), words := storable(words))]})
        self.heard[part] += words

    def _piece(self, part: str, at: int, words: str) -> dict[str, object]:
        return {"id": self.message.id, "attempt": self.message.attempt, "part": part, "at": at, "words": words}

    def keep(self) -> None:
        self.turn.check_time()
        if time.monotonic() - self._kept_at < KEEP_SECONDS or (heard := dict(self.heard)) == self._kept:
            return
        pieces = [self._piece(part, len(old), heard[part][len(old) :]) for part, old in self._kept.items()]
        with self.turn.lease.step() as chat:
            Chat.objects.filter(id=chat.id).update(revision=chat.revision + 1)
            Message.objects.filter(id=self.message.id).update(revision=chat.revision + 1, **heard)
            live.publish(chat, chat.revision + 1, pieces=pieces)
        self._kept, self._kept_at = heard, time.monotonic()
