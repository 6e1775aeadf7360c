"""The channel layer inside one process. Channels' own searches every channel for old messages at each message."""

import time
from contextlib import suppress
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import InMemoryChannelLayer


class Layer(InMemoryChannelLayer):
    cleaned = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self.cleaned > 1:
            self.cleaned = time.monotonic()
            super()._clean_expired()

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in list(self.groups.get(group, ())):
            with suppress(ChannelFull):
                await self.send(channel, message)
