"""The chat for programs and for `atri chat`, with a personal token."""

import json
from collections.abc import AsyncIterator
from typing import Any, Literal
from uuid import uuid4

from django.http import StreamingHttpResponse
from ninja import Router, Schema

from apps.accounts.auth import Request, TokenAuth
from apps.accounts.models import Token, User
from apps.agent.api import chats
from apps.agent.events import ChatUpdate
from apps.agent.models import Chat
from apps.connectors import pipeline
from apps.connectors.pipeline import Ending, Incoming
from apps.core import registry
from apps.core.errors import RefusedError
from apps.core.text import Count
from apps.core.tooling import Call

router = Router(auth=TokenAuth(Token.Kind.PERSONAL, Token.Kind.LOCAL))


class Outcome(Schema):
    session: int
    reply: str
    status: Ending
    tools: list[dict[str, Any]]
    waiting: list[dict[str, Any]]
    tokens: int
    cost: float


@router.post("/chat/stream")
def stream_turn(request: Request, body: Incoming) -> StreamingHttpResponse:
    """JSON Lines of type session, text, tool_call, tool_result and done. The turn goes on if you hang up."""
    chat, since = pipeline.deliver(request.auth, body, channel="api")

    async def lines() -> AsyncIterator[str]:
        async for event in pipeline.follow(chat, since, body.response):
            yield json.dumps(event, ensure_ascii=False) + "\n"

    return StreamingHttpResponse(lines(), content_type="application/jsonl", headers={"X-Accel-Buffering": "no"})


@router.post("/chat", response=Outcome)
def whole_turn(request: Request, body: Incoming) -> StreamingHttpResponse:
    """Answers when the turn ends or waits for you."""
    chat, since = pipeline.deliver(request.auth, body, channel="api")

    async def whole() -> AsyncIterator[str]:  # streamed, so that it holds no thread meanwhile
        yield Outcome(**await pipeline.gather(pipeline.follow(chat, since, body.response))).model_dump_json()

    return StreamingHttpResponse(whole(), content_type="application/json")


class TransportKey(Schema):
    action: Literal["play", "stop", "rewind"]
    session: Count | None = None


def press(user: User, key: TransportKey) -> None:
    state = Chat.objects.open(user, key.session).state if key.session else {}
    arguments = {"action": "seek", "start": "1"} if key.action == "rewind" else {"action": key.action}
    text, is_error = registry.run_tool(Call(user, "", uuid4().hex, "", state), "transport", json.dumps(arguments))
    if is_error:
        raise RefusedError(text)


@router.post("/chat/transport", response={204: None})
def press_transport_key(request: Request, body: TransportKey) -> None:
    """In the Studio that has the session's project open."""
    press(request.auth, body)


router.get("/chat/offer", response=chats.Offer, operation_id="read_session_offer")(chats.offer)
router.get("/sessions", response=list[chats.Listed], operation_id="list_sessions")(chats.list_chats)
router.get("/sessions/{int:id}", response=ChatUpdate, operation_id="read_session")(chats.read_chat)
router.post("/sessions/{int:id}/stop", response={204: None}, operation_id="stop_session")(chats.stop)
router.delete("/sessions/{int:id}", response={204: None}, operation_id="delete_session")(chats.delete_chat)
