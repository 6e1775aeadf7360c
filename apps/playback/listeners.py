"""A browser's audio socket. It finds a host, keeps that host's copy of the song current, and relays both ways."""

import asyncio
from dataclasses import replace
from typing import Any, ClassVar

import msgpack
from pydantic import TypeAdapter

from apps.core.live import Feed, in_thread
from apps.core.pressure import pressure
from apps.playback import tickets
from apps.playback.hosts import SERVER
from apps.playback.models import HOSTS, LISTENERS, Host
from apps.playback.revisions import Wish, revision_since, states_in
from apps.projects.models import Project
from audio_host.commands import Audition, Command, Metronome, OnPlugin, Output

COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
BAD_MESSAGE = 4400
SHARED_SECONDS, MOST_SECONDS = 0.1, 0.5  # between two revisions under pressure: for each other listener, and in all
PULSE_SECONDS, MOST_UNANSWERED = 2, 2


class Listener(Feed):
    model = Project
    following: ClassVar[int] = 0
    host: str | None = None
    own: Host | None = None  # the host, if the user may use its card and plugins
    output = Output(type="output", host=None)
    wish = Wish()
    unanswered = 0
    is_outdated = False  # the host needs the whole song again
    follower: asyncio.Task[None] | None = None

    async def opened(self) -> None:
        self.behind = asyncio.Event()
        self.groups.append(LISTENERS)
        await self.channel_layer.group_add(LISTENERS, self.channel_name)
        await self._look_for_host()
        self.after(PULSE_SECONDS, self.pulse)

    async def pulse(self) -> None:
        """A server that is killed cannot say that its hosts have gone, and Redis may lose the word."""
        self.after(PULSE_SECONDS, self.pulse)
        if self.host and self.unanswered >= MOST_UNANSWERED:
            self._leave_host()
            await self._look_for_host()
        elif self.host:
            self.unanswered += 1
            self.post(self.host, {"type": "roll.call", "reply_to": self.channel_name})
        else:
            await self._call_hosts()

    async def _look_for_host(self) -> None:
        await self._tell({"type": "host", "state": "absent"})
        await self._call_hosts()

    async def _call_hosts(self) -> None:
        arrival = {"type": "listener.arrived", "listener": self.channel_name, "server": SERVER}
        await self.channel_layer.group_send(HOSTS, arrival)

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        self._leave_host()

    def _leave_host(self) -> None:
        if self.host and self.follower:
            self.follower.cancel()
            self._to_host(None)
        self.host = None

    async def _tell(self, message: dict[str, Any]) -> None:
        await self.send(bytes_data=msgpack.packb(message))

    def _to_host(self, message: dict[str, Any] | None) -> None:
        if self.host:
            data = message and msgpack.packb(message)
            self.post(self.host, {"type": "listener.data", "listener": self.channel_name, "data": data})

    async def host_status(self, message: dict[str, Any]) -> None:
        state = message["status"]["state"]
        if self.host in (None, message["host"]):
            self.unanswered = 0
        if (
            not (message["is_shared"] if self.output.host is None else self.output.host == message["id"])
            and self.host != message["host"]
        ):
            return
        if state == "gone":
            if self.host in (None, message["host"]):
                self._leave_host()
                await self._look_for_host()
        elif not self.host and state == "ready":
            await self._join(message["host"], message["id"])
        elif not self.host:
            await self._tell({"type": "host", **message["status"]})

    async def _join(self, channel: str, id: int) -> None:
        self.own = own = await in_thread(self._usable)(id)
        if not own and self.output.host is not None:
            return await self._tell({"type": "unplugged", "detail": "You may no longer use that host."})
        self.host, card = channel, own.card if own and self.output.card else None
        self._to_host({"type": "open", "has_plugins": bool(own), "card": card})
        await self._tell({"type": "joined", "id": own and own.id, "is_mine": bool(own and own.user_id == self.user.id)})
        self.follower = asyncio.create_task(self._follow())

    def _usable(self, id: int) -> Host | None:
        if (host := Host.objects.usable_by(self.user).defer("scanned").filter(id=id).first()) and self.output.host:
            host.chosen_by.add(self.user)
        return host

    async def host_data(self, message: dict[str, Any]) -> None:
        self.unanswered = 0
        if message["data"]:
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
        Listener.following += 1
        try:
            while True:
                self.behind.clear()
                known, self.is_outdated = known * (not self.is_outdated), False
                known, revision = await in_thread(revision_since)(self.id, known, self.wish)
                if revision and self.own and (states := states_in(revision)):
                    revision["trusted"] = await in_thread(self.own.trusts)(states)
                if revision:
                    self._to_host({"type": "sheet", **revision})
                await asyncio.sleep(min(SHARED_SECONDS * (Listener.following - 1), MOST_SECONDS) * pressure())
                await self.behind.wait()
        except Exception:
            await self.close()  # the browser connects again, and starts from the whole song
            raise
        finally:
            Listener.following -= 1

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            command = COMMAND.validate_json(text_data or "")
        except ValueError:
            return await self.close(BAD_MESSAGE)
        if isinstance(command, Metronome):
            self._want(replace(self.wish, clicks=command.on))
        elif isinstance(command, Audition):
            self._want(replace(self.wish, candidate=command.id))
        elif isinstance(command, Output):
            if command != self.output:
                self.output = command
                self._leave_host()
                await self._look_for_host()
        elif isinstance(command, OnPlugin) and command.action == "edit":
            if self.host and self.own and self.own.user_id == self.user.id:  # the window opens on the owner's screen
                ticket = tickets.make("state", (self.own.id, self.id, command.track, command.device))
                self._to_host(command.model_dump() | {"ticket": ticket})
        else:
            self._to_host(command.model_dump())
