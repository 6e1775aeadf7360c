import time
from typing import Any
from uuid import uuid4

import msgpack

from apps.core.live import Feed
from apps.projects.models import Project


class SongFeed(Feed):
    """A page that sends anything says that it is here, and from then on hears who else is."""

    model = Project
    seat, announced = "", 0.0

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_open or time.monotonic() - self.announced < 1:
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
