"""OneBot 11's reverse WebSocket: one Universal connection, or an API and an Event connection."""

import asyncio
import json
from contextlib import suppress
from typing import ClassVar
from urllib.parse import parse_qs

from django.db import DatabaseError
from django.utils.timezone import now
from pydantic import ValidationError

from apps.connectors.models import PULSE_SECONDS, Adapter, digest_of
from apps.connectors.onebot.actions import Actions
from apps.connectors.onebot.bot import Bot
from apps.connectors.onebot.segments import MessageEvent
from apps.core import live
from apps.core.live import in_thread


class OneBotSocket(live.Socket):
    serving: ClassVar[dict[int, OneBotSocket]] = {}  # for each adapter, the connection that takes actions
    adapter: Adapter | None = None
    bot: Bot | None = None

    async def connect(self) -> None:
        live.use_this_loop()
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        in_query = parse_qs(self.scope["query_string"].decode("latin-1")).get("access_token", [""])[0]
        token = headers.get("authorization", "").strip().rpartition(" ")[2] or in_query
        self.current = Adapter.objects.filter(digest=digest_of(token), enabled=True)
        if not (adapter := await in_thread(self.current.first)()):
            return await self.close(live.REFUSED)
        self.adapter = adapter
        await self.accept()
        self.pulse = asyncio.create_task(self._watch())
        if headers.get("x-client-role", "").lower() == "event":
            return None
        old, self.serving[adapter.id] = self.serving.get(adapter.id), self
        if old and old.bot:
            old.bot.stop()
            await old.close()
        self.bot = Bot(adapter, Actions(self.send))
        account = headers.get("x-self-id", "")[:32]
        await in_thread(self.current.update)(account=account, seen=now(), has_left=False, trouble="")
        self.bot.start(self.bot.resume())

    async def _watch(self) -> None:
        """Ends the connection once its token is replaced or its adapter is switched off."""
        while True:
            await asyncio.sleep(PULSE_SECONDS)
            with suppress(DatabaseError):
                if not await in_thread(self.current.update)(seen=now()):
                    return await self.close(live.REFUSED)

    async def disconnect(self, code: int) -> None:
        if not self.adapter:
            return
        self.pulse.cancel()
        if self.bot and self.serving.get(self.adapter.id) is self:
            self.bot.stop()
            del self.serving[self.adapter.id]
            await in_thread(self.current.update)(has_left=True, seen=now())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Heartbeats, notices and whatever is not understood are passed over."""
        serving = self.adapter and self.serving.get(self.adapter.id)
        if not (serving and serving.bot and serving.adapter and self.adapter):
            return
        with suppress(ValueError, ValidationError, RecursionError):
            received = json.loads(text_data or bytes_data or "")
            if isinstance(received, dict) and "echo" in received:
                serving.bot.actions.hear(received)
            elif serving.adapter.digest == self.adapter.digest:
                serving.bot.start(serving.bot.take(MessageEvent.model_validate(received)))
