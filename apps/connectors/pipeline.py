"""The one way from any channel to the agent and back. An adapter only translates."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any, Literal
from uuid import uuid4

import msgpack
from channels.layers import get_channel_layer
from ninja import Schema
from pydantic import Field

from apps.accounts.models import User
from apps.agent import events, turns
from apps.agent.models import Chat, Message, Run
from apps.core import live
from apps.core.errors import EXPECTED
from apps.core.text import Count, Line, Text
from apps.core.tooling import Json


class Incoming(Schema):
    """A message, a response to what the turn waits for, or neither, to follow a turn that is running."""

    message: Text = ""
    session: Count | None = Field(default=None, description="Without one, a new session starts")
    project: Count | None = None
    files: Annotated[list[Line], Field(max_length=20, description="Paths in the workspace")] = []
    response: turns.Response | None = None
    agent: Count | None = Field(default=None, description="The subagent that the response is for")
    key: Annotated[Line, Field(max_length=100, description="Sending the same key to a session again adds nothing")] = ""


Ending = Literal["done", "failed", "stopped", "asking"]


def deliver(user: User, incoming: Incoming, **fields: Any) -> tuple[Chat, int]:
    """Returns the chat, and the number of its last event before this. `fields` are for a new chat."""
    if incoming.session:
        return _deliver(Chat.objects.open(user, incoming.session), incoming)
    chat = turns.new_chat(user, **fields)
    try:
        return _deliver(chat, incoming)
    except EXPECTED:
        chat.delete()  # nobody has been told its number
        raise


def _deliver(chat: Chat, incoming: Incoming) -> tuple[Chat, int]:
    if incoming.response:
        turns.respond(Chat.objects.open(chat.owner, incoming.agent or chat.id), incoming.response)
    elif incoming.message.strip():
        state = {"project": incoming.project} if incoming.project else {}
        after = turns.say(chat, incoming.message, incoming.key or uuid4().hex, state, incoming.files)
        return after, chat.revision if after.id == chat.id else 0
    return chat, chat.revision


def _read(chat_id: int, since: int) -> tuple[Json, list[Json]]:
    """The chat's changes, and what it or its subagents wait for. The status is read first, so no last message is missed."""
    if not (chat := Chat.objects.filter(id=chat_id).first()):
        return {"number": since, "status": "stopped", "messages": [], "tokens": 0, "cost": 0, "context_share": 0}, []
    status = events.update_of(chat, [])["status"]
    update = events.update_of(chat, list(chat.messages.filter(revision__gt=since))) | {"status": status}
    return update, waiting_in(chat)


def waiting_in(chat: Chat) -> list[Json]:
    asking = Run.objects.filter(chat__in=[chat, *chat.agents.all()], status=Run.Status.ASKING)
    return [
        {"agent": run.chat_id, "message": message.id, "call": call["id"], "name": call["name"]}
        | {"arguments": call["arguments"], **call["waiting"]}
        for run in asking
        for message in run.messages.filter(role=Message.Role.ASSISTANT).reverse()[:1]
        for call in message.calls
        if "waiting" in call
    ]


class Follower:
    """Turns a chat's updates into events, each said once. What came before the call that was `answered` is no news."""

    def __init__(self, answered: turns.Response | None) -> None:
        self.answered = answered
        self.said: dict[tuple[int, int], int] = {}
        self.told: set[tuple[str, int, int]] = set()

    def text(self, id: int, attempt: int, at: int, words: str) -> list[Json]:
        done = self.said.get((id, attempt), 0)
        if (self.answered and id == self.answered.message) or not at <= done < at + len(words):
            return []
        self.said[id, attempt] = at + len(words)
        return [{"type": "text", "message": id, "attempt": attempt, "role": "assistant", "text": words[done - at :]}]

    def take(self, message: Json) -> list[Json]:
        if message["role"] in ("user", "summary") or message["set_aside"]:
            return []
        if self.answered and message["id"] == self.answered.message:
            ids = [call["id"] for call in message["calls"]]
            for kind, count in (("tool_call", len(ids)), ("tool_result", ids.index(self.answered.call))):
                self.told |= {(kind, message["id"], index) for index in range(count)}
        found = [
            each | {"role": message["role"]}
            for each in self.text(message["id"], message["attempt"], 0, message["text"])
        ]
        for index, call in enumerate(message["calls"]):
            for kind, fields in (("tool_call", ["arguments"]), ("tool_result", ["result", "is_error"])):
                if fields[0] in call and (key := (kind, message["id"], index)) not in self.told:
                    self.told.add(key)
                    shown = {name: call[name] for name in ("id", "name", *fields)}
                    found.append({"type": kind, "message": message["id"], **shown})
        return found


async def follow(chat: Chat, since: int, response: turns.Response | None = None) -> AsyncIterator[Json]:
    """Events of type session, text, tool_call, tool_result and last done, when the turn ends or waits for the person."""
    live.use_this_loop()
    layer, follower = get_channel_layer(), Follower(response)
    channel = await layer.new_channel()
    await layer.group_add(live.group_of(chat), channel)
    try:
        yield {"type": "session", "session": chat.id}
        while True:
            update, waiting = await live.in_thread(_read)(chat.id, since)
            since = update["number"]
            for event in (event for message in update["messages"] for event in follower.take(message)):
                yield event
            if waiting or update["status"] not in Run.OPEN:
                used = {name: update[name] for name in ("tokens", "cost", "context_share")}
                yield {
                    "type": "done",
                    "status": "asking" if waiting else update["status"] or "done",
                    "waiting": waiting,
                    **used,
                }
                return
            with suppress(TimeoutError):
                while (hint := await asyncio.wait_for(layer.receive(channel), live.WATCH_SECONDS))["type"] == "news":
                    for piece in msgpack.unpackb(hint["data"]).get("pieces", ()):
                        for event in follower.text(**piece) if piece.pop("part") == "text" else ():
                            yield event
    finally:
        await layer.group_discard(live.group_of(chat), channel)


async def gather(stream: AsyncIterator[Json]) -> Json:
    """A whole turn. Of a reply that was asked for again, only the last attempt counts."""
    texts: dict[int, tuple[int, str]] = {}
    whole: Json = {"tools": []}
    async for event in stream:
        kind = event.pop("type")
        if kind == "text":
            attempt, before = texts.get(event["message"], (0, ""))
            texts[event["message"]] = event["attempt"], before * (attempt == event["attempt"]) + event["text"]
        elif kind == "tool_result":
            whole["tools"].append(event)
        elif kind != "tool_call":
            whole |= event
    return whole | {"reply": "\n\n".join(text.strip() for _, text in texts.values())}
