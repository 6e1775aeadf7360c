"""A user's open pages hear of each other here, and pass each other commands. Nothing is stored."""

import secrets
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgpack
from django.urls import path
from pydantic import BaseModel, Field, JsonValue, ValidationError

from apps.accounts.models import User
from apps.core.live import MAX_MESSAGE, Feed

Short = Annotated[str, Field(max_length=100)]


class Said(BaseModel):
    """A page's state, its command for the page `to`, or its answer to the command with that `ticket`."""

    type: Literal["state", "command", "answer"]
    to: Short = ""
    ticket: Short = ""
    body: dict[str, JsonValue]


class Device(Feed):
    model = User

    async def opened(self) -> None:
        self.device, self.room = secrets.token_hex(8), f"devices.{self.id}"
        self.states: dict[str, Any] = {}  # of all the user's pages
        self.tickets: dict[str, str] = {}  # the channel that waits for each answer
        self.groups = [*self.groups, self.room]
        await self.channel_layer.group_add(self.room, self.channel_name)
        await self.show(type="welcome", device=self.device)

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        if hasattr(self, "room"):
            await self.share(type="state", body=None)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.is_open or len(text_data or "") > MAX_MESSAGE:
            return
        with suppress(ValidationError, OverflowError):
            said = Said.model_validate_json(text_data or "")
            if said.type != "answer":
                await self.share(type=said.type, to=said.to, body=said.body)
            elif channel := self.tickets.pop(said.ticket, None):
                await self.channel_layer.send(channel, {"type": "answer", "body": said.body})

    async def share(self, **message: Any) -> None:
        data = msgpack.packb({"device": self.device, **message})
        await self.channel_layer.group_send(self.room, {"type": "shared", "data": data})

    async def shared(self, event: dict[str, Any]) -> None:
        message = msgpack.unpackb(event["data"])
        sender, is_state = message["device"], message["type"] == "state"
        if is_state:
            is_new = self.states.pop(sender, None) is None
            if message["body"]:
                self.states[sender] = message["body"]
                if is_new and sender != self.device and self.device in self.states:
                    await self.share(type="state", body=self.states[self.device])
        if self.is_open and (sender != self.device if is_state else message["to"] == self.device):
            await self.send(bytes_data=event["data"])

    async def question(self, message: dict[str, Any]) -> None:
        """From `music_player`: first for every page's state, then a command for one page."""
        if not self.is_open or not self.states or "device" not in message:
            return
        if not message["device"]:
            await self.channel_layer.send(message["reply_to"], {"type": "answer", "body": self.states})
        elif message["device"] == self.device:
            self.tickets[ticket := secrets.token_hex(8)] = message["reply_to"]
            await self.show(type="command", ticket=ticket, body=message["command"])

    async def news(self, message: dict[str, Any]) -> None:
        """That has a socket of its own."""

    async def show(self, **message: Any) -> None:
        await self.send(bytes_data=msgpack.packb(message))


ROUTES = [path("ws/devices", Device.as_asgi())]
