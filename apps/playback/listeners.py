"""A browser's audio socket. It finds a host, keeps that host's copy of the song current, and relays both ways."""

import asyncio
from dataclasses import replace
from typing import Any

import msgpack
from pydantic import TypeAdapter

from apps.core.live import Feed, in_thread
from apps.playback.hosts import HOSTS, LISTENERS
from apps.playback.revisions import Wish, revision_since
from apps.projects.models import Project
from audio_host.commands import Audition, Command, Metronome

COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
BAD_MESSAGE = 4400


class Listener(Feed):
    model = Project
    host: str | None = None
    wish = Wish()
    is_outdated = False  # the host needs the whole song again
    follower: asyncio.Task[None] | None = None

    async def opened(self) -> None:
        self.behind = asyncio.Event()
        self.groups.append(LISTENERS)
        await self.channel_layer.group_add(LISTENERS, self.channel_name)
        await self._look_for_host()

    async def _look_for_host(self) -> None:
        await self._tell({"type": "host", "state": "absent"})
        await self.channel_layer.group_send(HOSTS, {"type": "listener.arrived", "listener": self.channel_name})

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        await self._leave_host()

    async def _leave_host(self) -> None:
        if self.host and self.follower:
            self.follower.cancel()
            await self._to_host(None)
        self.host = None

    async def _tell(self, message: dict[str, Any]) -> None:
        await self.send(bytes_data=msgpack.packb(message))

    async def _to_host(self, message: dict[str, Any] | None) -> None:
        data = message and msgpack.packb(message)
        await self.channel_layer.send(self.host, {"type": "listener.data", "listener": self.channel_name, "data": data})

    async def host_status(self, message: dict[str, Any]) -> None:
        state = message["status"]["state"]
        if state == "gone":
            if self.host in (None, message["host"]):
                await self._leave_host()
                await self._look_for_host()
        elif not self.host and state == "ready":
            self.host, self.follower = message["host"], asyncio.create_task(self._follow())
        elif not self.host:
            await self._tell({"type": "host", **message["status"]})

    async def host_data(self, message: dict[str, Any]) -> None:
        await self.send(bytes_data=message["data"])

    async def moved(self, data: bytes) -> None:
        self.behind.set()

    async def news(self, message: dict[str, Any]) -> None:
        if self.wish.candidate:
            self._want(self.wish)

    async def question(self, message: dict[str, Any]) -> None:
        if self.is_open and message["user"] == self.user.id:
            await self._tell(message["command"])
            await self.channel_layer.send(message["reply_to"], {"type": "done"})

    def _want(self, wish: Wish) -> None:
        self.wish, self.is_outdated = wish, True
        self.behind.set()

    async def _follow(self) -> None:
        """A task of its own, so that audio keeps flowing while the database is read."""
        known = 0
        try:
            while True:
                self.behind.clear()
                known, self.is_outdated = known * (not self.is_outdated), False
                known, revision = await in_thread(revision_since)(self.id, known, self.wish)
                if revision:
                    await self._to_host({"type": "sheet", **revision})
                await self.behind.wait()
        except Exception:
            await self.close()  # the browser connects again, and starts from the whole song
            raise

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            command = COMMAND.validate_json(text_data or "")
        except ValueError:
            return await self.close(BAD_MESSAGE)
        if isinstance(command, Metronome):
            self._want(replace(self.wish, clicks=command.on))
        elif isinstance(command, Audition):
            self._want(replace(self.wish, candidate=command.id))
        elif self.host:
            await self._to_host(command.model_dump())
