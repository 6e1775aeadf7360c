"""The chat for programs and for `atri chat`, with a personal token."""

import json
from collections.abc import AsyncIterator
from typing import Any

from django.http import StreamingHttpResponse
from ninja import Router, Schema

from apps.accounts.auth import Request, TokenAuth
from apps.accounts.models import Token
from apps.agent.api import chats
from apps.agent.events import ChatUpdate
from apps.connectors import pipeline
from apps.connectors.pipeline import Ending, Incoming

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
        async for event in pipeline.follow(chat, since):
            yield json.dumps(event, ensure_ascii=False) + "\n"

    return StreamingHttpResponse(lines(), content_type="application/jsonl", headers={"X-Accel-Buffering": "no"})


@router.post("/chat", response=Outcome)
def whole_turn(request: Request, body: Incoming) -> StreamingHttpResponse:
    """Answers when the turn ends or waits for you."""
    chat, since = pipeline.deliver(request.auth, body, channel="api")

    async def whole() -> AsyncIterator[str]:  # streamed, so that it holds no thread meanwhile
        yield Outcome(**await pipeline.gather(pipeline.follow(chat, since))).model_dump_json()

    return StreamingHttpResponse(whole(), content_type="application/json")


router.get("/sessions", response=list[chats.Listed], operation_id="list_sessions")(chats.list_chats)
router.get("/sessions/{int:id}", response=ChatUpdate, operation_id="read_session")(chats.read_chat)
router.post("/sessions/{int:id}/stop", response={204: None}, operation_id="stop_session")(chats.stop)
router.delete("/sessions/{int:id}", response={204: None}, operation_id="delete_session")(chats.delete_chat)
