"""Anthropic's Messages."""

import json
import re
from collections.abc import Iterator
from typing import Literal

import anthropic as sdk

from apps.agent import images
from apps.agent.models import Message, ToolCall
from apps.agent.wires import NOT_RUN, Listener, Reply, Request, as_object, plain_id, plain_name
from apps.core.tooling import Json

Client, PATH = sdk.AsyncAnthropic, "/v1/messages"
MAX_TOKENS = 32_000
BUDGETS = {"low": 2000, "medium": 8000, "high": 20_000}
BEFORE_ADAPTIVE = re.compile(r"claude-3|claude-\w+-4(-[015])?(-\d{8})?$")
CACHE = {"cache_control": {"type": "ephemeral"}}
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
USAGE = {"input": "input", "output": "output", "cached": "cache_read_input", "written": "cache_creation_input"}


def body_of(request: Request) -> Json:
    """The cache is marked after the tools and the system prompt, and after the last message."""
    turns: list[Json] = []
    for role, content in request.translated(_sent):
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += content
        elif content:
            turns.append({"role": role, "content": list(content)})
    turns[-1]["content"][-1] = turns[-1]["content"][-1] | CACHE
    limit = request.model.max_tokens or min(MAX_TOKENS, request.model.window // 4)
    body = {"max_tokens": limit, "system": [{"type": "text", "text": request.system, **CACHE}], "messages": turns}
    if request.tools:
        body["tools"] = [
            {"name": t.name, "description": t.description, "input_schema": t.schema} for t in request.tools
        ]
    if request.thinking == "off":
        body["thinking"] = {"type": "disabled"}
    elif request.thinking != "usual" and not BEFORE_ADAPTIVE.search(request.model.name):
        body |= {
            "thinking": {"type": "adaptive", "display": "summarized"},
            "output_config": {"effort": request.thinking},
        }
    elif request.thinking != "usual" and limit >= 2048:
        body["thinking"] = {"type": "enabled", "budget_tokens": min(BUDGETS[request.thinking], limit // 2)}
    return body


class Reader:
    def __init__(self, listener: Listener) -> None:
        self.listener, self.reply = listener, Reply()
        self.blocks: dict[int, Json] = {}

    def take(self, event: Json) -> None:
        usage = event.get("usage") or event.get("message", {}).get("usage") or {}
        self.reply.usage |= {own: usage[f"{name}_tokens"] for own, name in USAGE.items() if usage.get(f"{name}_tokens")}
        if event["type"] == "content_block_start":
            self.blocks[event["index"]] = event["content_block"]
        elif event["type"] == "content_block_delta" and (name := GROWING.get(event["delta"]["type"])):
            block, more = self.blocks.setdefault(event["index"], {"type": "text", "text": ""}), event["delta"][name]
            block[name] = (block.get(name) or "") + more
            if name in ("text", "thinking"):
                self.listener("text" if name == "text" else "thinking", more)
        elif event["type"] == "message_delta" and (reason := event["delta"].get("stop_reason")):
            self.reply.stop = STOPS.get(reason, "end")

    def finish(self) -> Reply:
        reply = self.reply
        for block in self.blocks.values():
            if block["type"] == "tool_use":
                arguments = block.pop("partial_json", "") or (json.dumps(block["input"]) if block.get("input") else "")
                block["input"] = as_object(arguments)
                reply.calls.append(ToolCall(id=block["id"], name=block["name"], arguments=arguments))
        needs = {"text": "text", "thinking": "signature"}  # a block without these is refused
        reply.opaque = [
            b for b in self.blocks.values() if b["type"] not in needs or b.get(needs[b["type"]], "").strip()
        ]
        if reply.usage:
            reply.usage["input"] = sum(reply.usage.get(part, 0) for part in ("input", "cached", "written"))
        return reply


def _sent(message: Message, request: Request) -> Iterator[tuple[str, list[Json]]]:
    if message.role == Message.Role.ASSISTANT:
        own = request.opaque(message)
        ids = [call["id"] if own else plain_id(message, index) for index, call in enumerate(message.calls)]
        calls = list(zip(ids, message.calls, strict=True))
        yield "assistant", own or [
            *[{"type": "text", "text": message.text}] * bool(message.text.strip()),
            *({"type": "tool_use", "id": id, "name": plain_name(c), "input": as_object(c["arguments"])} for id, c in calls),
        ]  # fmt: skip
        yield "user", [
            {"type": "tool_result", "tool_use_id": id, "content": c.get("result", NOT_RUN), "is_error": c.get("is_error", True)}
            for id, c in calls
        ]  # fmt: skip
    text, shown = request.from_user(message)
    sources = ({"type": "base64", "media_type": each["type"], "data": images.encoded(each["hash"])} for each in shown)
    yield (
        "user",
        [*({"type": "image", "source": each} for each in sources), *[{"type": "text", "text": text}] * bool(text)],
    )
