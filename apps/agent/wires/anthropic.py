"""Anthropic's Messages."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

import anthropic
import httpx2

from apps.agent.models import Message, Provider, ToolCall
from apps.agent.wires import NOT_RUN, Listener, Reply, Request, as_object, spoken

FAILURES = (anthropic.AnthropicError, httpx2.HTTPError, json.JSONDecodeError)
MAX_TOKENS = 16_000
STOPS: dict[str, Literal["length", "refusal"]] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}
GROWING = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}

Block = dict[str, Any]


@lru_cache(maxsize=16)
def _client(url: str, key: str) -> anthropic.Anthropic:
    return anthropic.Anthropic(base_url=url, api_key=key)


def stream(provider: Provider, request: Request, listener: Listener) -> Reply:
    turns: list[Block] = []
    for role, content in (sent for message in request.messages for sent in _sent(message, provider)):
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += content
        elif content:
            turns.append({"role": role, "content": list(content)})
    body: dict[str, Any] = {"system": request.system, "messages": turns}
    if request.tools:
        body["tools"] = [
            {"name": t.name, "description": t.description, "input_schema": t.schema} for t in request.tools
        ]
    reply = Reply()
    blocks: dict[int, Block] = {}
    messages, limit = _client(provider.url, provider.key()).messages, provider.max_tokens or MAX_TOKENS
    with messages.create(model=provider.model, max_tokens=limit, messages=[], stream=True, extra_body=body) as events:
        for event in events:
            _take(event.to_dict(warnings=False), reply, blocks, listener)
    for block in blocks.values():
        if block["type"] == "tool_use":
            arguments = block.pop("partial_json", "") or json.dumps(block.get("input") or {})
            block["input"] = as_object(arguments)
            reply.calls.append(ToolCall(id=block["id"], name=block["name"], arguments=arguments))
    reply.opaque = [block for block in blocks.values() if block["type"] != "text" or block["text"].strip()]
    return reply


def _take(event: dict[str, Any], reply: Reply, blocks: dict[int, Block], listener: Listener) -> None:
    usage = event.get("usage") or event.get("message", {}).get("usage") or {}
    reply.usage |= {side: usage[f"{side}_tokens"] for side in ("input", "output") if usage.get(f"{side}_tokens")}
    if event["type"] == "content_block_start":
        blocks[event["index"]] = event["content_block"]
    elif event["type"] == "content_block_delta" and (name := GROWING.get(event["delta"]["type"])):
        block, more = blocks.setdefault(event["index"], {"type": "text", "text": ""}), event["delta"][name]
        block[name] = (block.get(name) or "") + more
        if name in ("text", "thinking"):
            listener("text" if name == "text" else "thinking", more)
    elif event["type"] == "message_delta" and (reason := event["delta"].get("stop_reason")):
        reply.stop = STOPS.get(reason, "end")


def _sent(message: Message, provider: Provider) -> Iterator[tuple[str, list[Block]]]:
    if message.role != Message.Role.ASSISTANT:
        yield "user", [{"type": "text", "text": spoken(message)}]
        return
    if message.opaque and message.made_by == provider.identity:
        yield "assistant", message.opaque
    else:
        text = [{"type": "text", "text": message.text}] if message.text.strip() else []
        uses = [
            {"type": "tool_use", "id": _id(c), "name": c["name"], "input": as_object(c["arguments"])}
            for c in message.calls
        ]
        yield "assistant", [*text, *uses]
    yield (
        "user",
        [
            {
                "type": "tool_result",
                "tool_use_id": _id(c),
                "content": c.get("result", NOT_RUN),
                "is_error": c.get("is_error", True),
            }
            for c in message.calls
        ],
    )


def _id(call: ToolCall) -> str:
    """Other providers' ids may hold characters that Anthropic refuses."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", call["id"])
