"""A chat as browsers see it, and the numbered events that keep them in step."""

from typing import Any, Literal

from django.db.models import OuterRef, QuerySet, Subquery
from ninja import Schema

from apps.accounts.models import User
from apps.agent.models import Chat, Image, Message, Mode, Run, Thinking, ToolCall
from apps.agent.models.chats import found_chat
from apps.core import live
from apps.core.prepared import prepared, save

_locked = prepared(lambda id: Chat.objects.select_for_update().filter(id=id).order_by())
_status = prepared(lambda chat: Run.objects.filter(chat=chat).order_by("-id").values_list("status")[:1])


class MessageOut(Schema):
    id: int
    run_id: int | None
    role: Literal["user", "assistant", "notice", "info", "summary"]
    text: str
    thinking: str
    files: list[str]
    images: list[Image]
    calls: list[ToolCall]
    complete: bool
    attempt: int
    trouble: str
    set_aside: bool


class Todo(Schema):
    text: str
    status: Literal["open", "doing", "done"]


class ChatOut(Schema):
    id: int
    title: str
    status: Run.Status | None  # of its last turn


class ChatUpdate(ChatOut):
    """The chat at `number`, with the messages that changed on the way there."""

    number: int
    mode: Mode
    model_id: int | None
    thinking: Thinking
    goal: str
    todos: list[Todo]
    state: dict[str, Any]
    context_share: float
    tokens: int
    cost: float
    agents: list[ChatOut]
    messages: list[MessageOut]


def with_status(chats: QuerySet[Chat]) -> QuerySet[Any]:
    return chats.annotate(status=Subquery(Run.objects.filter(chat=OuterRef("id")).order_by("-id").values("status")[:1]))


def lock(chat_id: int) -> Chat:
    """Every writer takes this first, so that a chat's events are numbered in the order that they commit.

    Whoever needs two takes the parent's before the subagent's.
    """
    return found_chat(_locked(chat_id))


def update_of(chat: Chat, messages: list[Message]) -> dict[str, Any]:
    """A ChatUpdate. It is made for every event, so without validation."""
    agents = with_status(chat.agents.order_by("id")).values(*ChatOut.model_fields) if chat.state.get("agents") else ()
    return {name: vars(chat).get(name) for name in ChatUpdate.model_fields} | {
        "number": chat.revision,
        "status": next((status for (status,) in _status(chat.id)), None),
        "agents": list(agents),
        "messages": [{name: getattr(message, name) for name in MessageOut.model_fields} for message in messages],
    }


def emit(chat: Chat, *messages: Message) -> None:
    """Save a locked chat and these messages as its next event."""
    chat.revision += 1
    save(chat)
    for message in messages:
        message.revision = chat.revision
        save(message)
    live.publish(chat, chat.revision, update=update_of(chat, list(messages)))


def announce(chat: Chat) -> None:
    """Tell the owner's pages that their list of chats has changed."""
    live.tell(User(id=chat.owner_id), {"type": "chats"})
