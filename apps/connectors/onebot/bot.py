"""One connected OneBot client: should a message wake the agent, and the way of the replies back."""

import asyncio
import logging
import re
from collections import defaultdict, deque
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from apps.connectors import pipeline, wording
from apps.connectors.models import Adapter, Sender, Thread
from apps.connectors.onebot import inbound, outbound, segments, senders
from apps.connectors.onebot.actions import Actions
from apps.connectors.onebot.segments import MessageEvent
from apps.core.errors import EXPECTED, RefusedError
from apps.core.live import in_thread
from apps.core.text import storable
from apps.core.tooling import Json

log = logging.getLogger(__name__)
Place = tuple[str, str]  # a sender, and a group or nothing


class Bot:
    def __init__(self, adapter: Adapter, actions: Actions) -> None:
        self.id, self.actions = adapter.id, actions
        self.current = Adapter.objects.filter(id=adapter.id, digest=adapter.digest, enabled=True)
        self.tasks: set[asyncio.Task[None]] = set()
        self.taking: dict[Place, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.telling: dict[tuple[int, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self.seen: deque[tuple[Place, str]] = deque(maxlen=1000)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Beside the socket, which must go on reading: the answers to our actions come through it."""

        async def guarded() -> None:
            try:
                await work
            except EXPECTED as error:
                await self._note(error)
            except Exception:
                log.exception("A OneBot message failed")

        self.tasks.add(task := asyncio.create_task(guarded()))
        task.add_done_callback(self.tasks.discard)

    def stop(self) -> None:
        for task in self.tasks:
            task.cancel()

    async def _note(self, error: Exception) -> None:
        await in_thread(self.current.update)(trouble=storable(str(error)))

    async def resume(self) -> None:
        owed = Thread.objects.filter(sender__adapter=self.id, is_owed=True)
        for thread in await in_thread(list)(owed):
            self.start(self._relay(thread))

    async def take(self, event: MessageEvent) -> None:
        place = event.user_id, event.group
        if event.anonymous or event.user_id == event.self_id or (place, event.message_id) in self.seen:
            return
        self.seen.append((place, event.message_id))
        async with self.taking[place]:
            found = await in_thread(self._admit)(event)
            if isinstance(found, str):
                return await self.actions.post(*place, segments.text(found))
            if not found:
                return None
            sender, words = found
            try:
                incoming = await inbound.normalise(self.actions, sender, event, words)
                if not incoming.message:
                    return await self.actions.post(*place, segments.text("I am here. /help lists the commands."))
                async with self.telling[
                    sender.id, event.group
                ]:  # an answer may come before its question is noted as sent
                    thread = await in_thread(inbound.deliver)(sender, event, incoming)
            except EXPECTED as error:
                return await self.actions.post(*place, segments.text(str(error)))
        await self._relay(thread)

    def _admit(self, event: MessageEvent) -> tuple[Sender, str] | str | None:
        """Who speaks and what they say, or the answer to a link code, or nothing if the message is to be ignored."""
        words, adapter = segments.words_of(event.message, event.self_id), self.current.first()
        if not (adapter and senders.is_allowed(adapter, event.user_id, event.group)):
            return None
        if code := senders.LINK.fullmatch(words):
            user = senders.link(adapter, event, code[1])
            return f"You are linked to {user.username}. Ask for a song, or write /help." if user else None
        if event.group and not event.mentions_bot:
            if (rest := wording.woken(words, re.split("[,，、\n]", adapter.wake_words))) is None:
                return None
            words = rest
        return (sender, words) if (sender := senders.sender_of(adapter, event)) else None

    async def _relay(self, thread: Thread) -> None:
        await in_thread(thread.refresh_from_db)()
        chat = await in_thread(lambda: thread.chat)()
        await self._tell(thread)
        async for event in pipeline.follow(chat, chat.revision):
            if event["type"] in ("tool_result", "done"):
                await self._tell(thread)

    async def _tell(self, of: Thread) -> None:
        """What the client refuses is noted for the owner and passed over. It would be refused again."""
        rows = Thread.objects.filter(id=of.id, sender__user__is_active=True)
        async with self.telling[of.sender_id, of.group]:
            while thread := await in_thread(rows.select_related("sender", "chat__owner").first)():
                adapter = await in_thread(self.current.first)()
                if not (adapter and senders.is_allowed(adapter, thread.sender.number, thread.group)):
                    return
                if not (delivery := await in_thread(outbound.next_for)(thread)):
                    return
                if delivery.is_preview:
                    delivery = await outbound.preview_for(thread, delivery)
                for message in _messages(thread, delivery):
                    try:
                        await self.actions.post(thread.sender.number, thread.group, *message)
                    except RefusedError as error:
                        await self._note(error)
                        await self._own_up(thread, message, error)
                same = rows if "is_owed" not in delivery.sent else rows.filter(quoting=thread.quoting)
                await in_thread(same.update)(**delivery.sent)

    async def _own_up(self, thread: Thread, message: list[Json], error: Exception) -> None:
        if (kind := message[-1]["type"]) != "text":
            with suppress(RefusedError):
                notice = segments.text(f"The {'audio' if kind == 'record' else kind} could not be sent. {error}")
                await self.actions.post(thread.sender.number, thread.group, notice)


def _messages(thread: Thread, delivery: outbound.Delivery) -> list[list[Json]]:
    """In a group, words begin with whom they are for. Audio and files go alone, as QQ demands."""
    parts = [[segments.text(part)] for part in segments.split(delivery.words.strip())]
    if thread.group and parts:
        parts[0][:0] = [
            {"type": "reply", "data": {"id": thread.quoting}},
            {"type": "at", "data": {"qq": thread.sender.number}},
        ]
    return [*parts, *([each] for each in delivery.media)]
