"""The server's end of an audio host's socket: a relay between that host and the listeners it plays for."""

from typing import Any

import msgpack

from apps.accounts.models import Token
from apps.core.live import MAX_MESSAGE, REFUSED, Socket, in_thread

HOSTS, LISTENERS = "hosts", "listeners"


class HostLink(Socket):
    status: dict[str, Any] | None = None

    async def connect(self) -> None:
        self.listeners: set[str] = set()
        secret = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1").removeprefix("Bearer ")
        if not await in_thread(Token.holder)(secret, Token.Kind.HOST):
            return await self.close(REFUSED)
        self.groups = [HOSTS]
        await self.channel_layer.group_add(HOSTS, self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        if self.status:
            await self.channel_layer.group_send(LISTENERS, self._news({"state": "gone"}))

    def _news(self, status: dict[str, Any]) -> dict[str, Any]:
        return {"type": "host.status", "host": self.channel_name, "status": status}

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        message = msgpack.unpackb(bytes_data)
        if "status" in message:
            self.status = message["status"]
            await self.channel_layer.group_send(LISTENERS, self._news(message["status"]))
        elif message["listener"] in self.listeners:
            await self.channel_layer.send(message["listener"], {"type": "host.data", "data": message["data"]})

    async def listener_arrived(self, message: dict[str, Any]) -> None:
        if self.status:
            await self.channel_layer.send(message["listener"], self._news(self.status))

    async def listener_data(self, message: dict[str, Any]) -> None:
        """No data means that the listener has left."""
        (self.listeners.add if message["data"] else self.listeners.discard)(message["listener"])
        packed = msgpack.packb({"listener": message["listener"], "data": message["data"]})
        for start in range(0, len(packed), MAX_MESSAGE):  # the host reads these as one stream
            await self.send(bytes_data=packed[start : start + MAX_MESSAGE])
