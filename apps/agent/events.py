"""A chat as browsers see it, and the numbered events that keep them in step."""

from typing import Any, Literal

from ninja import Schema

from apps.agent.models import Chat, Message, Run, ToolCall
from apps.core import live


class MessageOut(Schema):
    id: int
    run_id: int
    role: Literal["user", "assistant", "notice"]
    text: str
    thinking: str
    calls: list[ToolCall]
    complete: bool


class ChatUpdate(Schema):
    """The chat at `number`, with the messages that changed on the way there."""

    number: int
    title: str
    state: dict[str, Any]
    running: bool
    messages: list[MessageOut]


def lock(chat_id: int) -> Chat:
    """Every writer takes this first, so that a chat's events are numbered in the order that they commit."""
    return Chat.objects.select_for_update().get(id=chat_id)


def update_of(chat: Chat, messages: list[Message]) -> ChatUpdate:
    running = chat.runs.filter(status=Run.Status.ACTIVE).exists()
    shown = [MessageOut.from_orm(message) for message in messages]
    return ChatUpdate(number=chat.revision, title=chat.title, state=chat.state, running=running, messages=shown)


def emit(chat: Chat, *messages: Message) -> None:
    """Save a locked chat and these messages as its next event."""
    chat.revision += 1
    chat.save()
    for message in messages:
        message.revision = chat.revision
        message.save()
    live.publish(chat, chat.revision, update=update_of(chat, list(messages)).model_dump())


def emit_words(chat: Chat, message: Message, more: dict[str, str]) -> None:
    """The same for a streaming reply, sending only what it gained."""
    chat.revision = message.revision = chat.revision + 1
    chat.save(update_fields=["revision"])
    message.save(update_fields=["revision", *more])
    live.publish(chat, chat.revision, words={"id": message.id, **more})
