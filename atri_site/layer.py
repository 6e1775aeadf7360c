"""The channel layer inside one process. Channels' own copies each message, and searches every channel for old ones."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from channels.layers import InMemoryChannelLayer


class Layer(InMemoryChannelLayer):
    cleaned = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self.cleaned > 1:
            self.cleaned = time.monotonic()
            super()._clean_expired()

    def _queue(self, channel: str) -> asyncio.Queue[Any]:
        if channel not in self.channels:
            self.channels[channel] = asyncio.Queue(self.capacity)
        return self.channels[channel]

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        self._queue(channel).put_nowait((time.time() + self.expiry, message))

    async def receive(self, channel: str) -> dict[str, Any]:
        self._clean_expired()
        try:
            return (await self._queue(channel).get())[1]
        except asyncio.CancelledError:
            self.channels.pop(channel, None)
            raise

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in list(self.groups.get(group, ())):
            with suppress(asyncio.QueueFull):
                await self.send(channel, message)
