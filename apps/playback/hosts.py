"""The server's end of an audio host's socket: a relay between that host and the listeners it plays for."""

import asyncio
import time
from typing import Any
from uuid import uuid4

import msgpack

from apps.accounts.auth import bearer_of
from apps.core import live
from apps.core.live import MAX_MESSAGE, REFUSED, Socket, in_thread
from apps.playback.models import HOSTS, LISTENERS, Host

RECHECK_SECONDS, SILENT_SECONDS = 5, 30
BUSY_SECONDS = 0.003  # for each listener, by which a host answers later, so that the idlest is taken
FAR = 10  # listeners that a host on another server counts as having, since its sound must pass through Redis
SERVER = uuid4().hex


class HostLink(Socket):
    status: dict[str, Any] | None = None
    checker: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        live.use_this_loop()
        self.listeners: set[str] = set()
        self.called: dict[str, float] = {}  # when each browser's listener last asked whether we are here
        self.secret = bearer_of(self.scope)
        if not (host := await in_thread(Host.of)(self.secret)):
            return await self.close(REFUSED)
        self.host, self.groups = host, [HOSTS, live.group_of(host)]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self.checker = asyncio.create_task(self._keep_checking())

    async def _keep_checking(self) -> None:
        """Groups are joined again, as the channel layer forgets them in time."""
        while True:
            await asyncio.sleep(RECHECK_SECONDS)
            for group in self.groups:
                await self.channel_layer.group_add(group, self.channel_name)
            await self.channel_layer.send(self.channel_name, {"type": "sweep"})

    async def sweep(self, message: dict[str, Any]) -> None:
        """It leaves the database alone, for the audio would wait meanwhile."""
        for listener, called in list(self.called.items()):
            if time.monotonic() - called > SILENT_SECONDS:  # its server was killed
                del self.called[listener]
                await self.listener_data({"listener": listener, "data": None})
                self.post(listener, self._news({"state": "gone"}))

    async def check(self, message: dict[str, Any]) -> bool:
        self.host = (host := await in_thread(Host.of)(self.secret)) or self.host
        if not host:
            await self.close(REFUSED)
        return bool(host)

    async def news(self, message: dict[str, Any]) -> None:
        """Its settings have changed, so its listeners begin again."""
        await self._leave()
        if await self.check(message) and self.status:
            await self.channel_layer.group_send(LISTENERS, self._news(self.status))

    async def disconnect(self, code: int) -> None:
        if self.checker:
            self.checker.cancel()
            await self._leave()
            for listener in self.listeners:
                await self.channel_layer.send(listener, {"type": "host.data", "data": None})

    async def _leave(self) -> None:
        if self.status:
            await self.channel_layer.group_send(LISTENERS, self._news({"state": "gone"}))

    def _news(self, status: dict[str, Any]) -> dict[str, Any]:
        own = {"host": self.channel_name, "id": self.host.id, "is_shared": self.host.is_shared}
        return {"type": "host.status", "status": status, **own}

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        message = msgpack.unpackb(bytes_data)
        if "status" in message:
            self.status = {"state": str(message["status"]["state"]), "progress": message["status"].get("progress", 1)}
            await self.channel_layer.group_send(LISTENERS, self._news(self.status))
        elif message["listener"] in self.listeners:
            self.post(message["listener"], {"type": "host.data", "data": message["data"]})

    async def roll_call(self, message: dict[str, Any]) -> None:
        if message["reply_to"] in self.listeners:
            self.called[message["reply_to"]] = time.monotonic()
        if self.status and self.status["state"] == "ready":
            self.post(message["reply_to"], self._news(self.status))

    async def listener_arrived(self, message: dict[str, Any]) -> None:
        if self.status:
            answer = self.channel_layer.send(message["listener"], self._news(self.status))
            busy = len(self.listeners) + FAR * (message["server"] != SERVER)
            asyncio.get_running_loop().call_later(BUSY_SECONDS * busy, asyncio.ensure_future, answer)

    async def listener_data(self, message: dict[str, Any]) -> None:
        """No data means that the listener has left."""
        (self.listeners.add if message["data"] else self.listeners.discard)(message["listener"])
        packed = msgpack.packb({"listener": message["listener"], "data": message["data"]})
        for start in range(0, len(packed), MAX_MESSAGE):  # the host reads these as one stream
            await self.send(bytes_data=packed[start : start + MAX_MESSAGE])
