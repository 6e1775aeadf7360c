"""A song's socket. It carries hints and presence to a page, and takes its edits, which spares each the cost of a request."""

import time
from contextlib import suppress
from typing import Any
from uuid import uuid4

import msgpack
from django.db import Error, close_old_connections
from pydantic import ValidationError

from apps.accounts.gate import is_signed_in
from apps.core.errors import EXPECTED
from apps.core.live import Feed
from apps.core.threads import threads
from apps.core.throttle import throttle
from apps.projects.batches import Edits
from apps.projects.models import Project


class SongFeed(Feed):
    """Bytes are the JSON of `Edits`. Any text says that the page is here, and from then on it hears who else is."""

    model = Project
    seat, announced = "", 0.0
    owed: dict[str, Any] | None = None  # a result that waits for its hint, so that the page need not fetch the change

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.is_open:
            await (self._greet() if bytes_data is None else self._edit(bytes_data))

    async def _edit(self, body: bytes) -> None:
        """Without a result, the page sends the same as a request, whose answer says what is wrong."""
        if self.owed:
            await self._answer(self.owed)
        self.owed = await threads.run(self._commit, body) if throttle.allows(self.user) else None
        await (self._answer_if_due() if self.owed else self._answer(None))

    def _commit(self, body: bytes) -> dict[str, Any] | None:
        try:
            with suppress(*EXPECTED, ValidationError, Error, OSError):
                if is_signed_in(self.scope):
                    outcome = Edits.model_validate_json(body).commit(self.user, self.id)
                    return {"revision": outcome.revision, "step_id": outcome.step_id}
            return None
        finally:
            close_old_connections()

    async def moved(self, data: bytes) -> None:
        await super().moved(data)
        await self._answer_if_due()

    async def _answer_if_due(self) -> None:
        if self.owed and self.owed["revision"] <= self.number:
            await self._answer(self.owed)

    async def _answer(self, result: dict[str, Any] | None) -> None:
        self.owed = None
        await self.news({"data": msgpack.packb({"type": "answer", "result": result})})

    async def _greet(self) -> None:
        if time.monotonic() - self.announced < 1:
            return
        self.announced, is_new = time.monotonic(), not self.seat
        if is_new:
            self.seat = uuid4().hex
            self.groups.append(f"presence.{self.id}")
            await self.channel_layer.group_add(self.groups[-1], self.channel_name)
        await self._announce(self.user.username, reply_to=is_new and self.channel_name)

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        if self.seat:
            await self._announce(None)

    async def presence(self, message: dict[str, Any]) -> None:
        if message["seat"] != self.seat:
            await self.news({"data": msgpack.packb({name: message[name] for name in ("type", "seat", "name")})})
            if message.get("reply_to") and self.is_open:
                await self.channel_layer.send(message["reply_to"], self._presence(self.user.username))

    def _presence(self, name: str | None) -> dict[str, Any]:
        return {"type": "presence", "seat": self.seat, "name": name}

    async def _announce(self, name: str | None, **more: Any) -> None:
        await self.channel_layer.group_send(f"presence.{self.id}", self._presence(name) | more)
