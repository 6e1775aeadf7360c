"""Chat completions, as OpenAI and its many imitators speak them."""

import json
from collections.abc import Iterator
from typing import Literal
from uuid import uuid4

import openai as sdk

from apps.agent.models import Message, ToolCall
from apps.agent.presets import PRESETS
from apps.agent.wires import NOT_RUN, Listener, Reply, Request, data_url, plain_id, plain_name, valid
from apps.core.tooling import Json

Client, PATH = sdk.AsyncOpenAI, "/chat/completions"
STOPS: dict[str, Literal["length", "refusal"] | None] = {"length": "length", "content_filter": "refusal", "error": None}


def body_of(request: Request) -> Json:
    model, preset = request.model, request.model.provider.preset
    messages = list(request.translated(_sent))
    body: Json = {"messages": [{"role": "system", "content": request.system}, *messages]}
    body["stream_options"] = {"include_usage": True}
    if request.tools:
        described = ({"name": t.name, "description": t.description, "parameters": t.schema} for t in request.tools)
        body["tools"] = [{"type": "function", "function": each} for each in described]
    if model.max_tokens:  # OpenAI refuses the old name, and many others do not know the new
        body["max_completion_tokens" if preset == "openai" else "max_tokens"] = model.max_tokens
    if preset == "openai" and request.cache_key:
        body["prompt_cache_key"] = request.cache_key
    if preset == "openrouter" and model.name.startswith("anthropic/"):  # the others cache unasked
        body["cache_control"] = {"type": "ephemeral"}
    return body | ({} if request.thinking == "usual" else PRESETS[preset].thinking(request.thinking))


class Reader:
    def __init__(self, listener: Listener) -> None:
        self.listener, self.reply = listener, Reply(opaque={"message": {}, "calls": {}})
        self.by_index: dict[int | None, ToolCall] = {}

    def take(self, chunk: Json) -> None:
        if usage := chunk.get("usage"):
            details = usage.get("prompt_tokens_details") or {}
            self.reply.usage = {
                "input": usage.get("prompt_tokens") or 0,
                "output": usage.get("completion_tokens") or 0,
                "cached": details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0,
                "written": details.get("cache_write_tokens") or 0,
            }
        for choice in chunk.get("choices") or ():
            self._take_delta(choice.get("delta") or {})
            if reason := choice.get("finish_reason"):
                self.reply.stop = STOPS.get(reason, "end")

    def _take_delta(self, delta: Json) -> None:
        kept = self.reply.opaque["message"]
        for name in ("reasoning_content", "reasoning", "reasoning_details"):
            if (more := delta.get(name)) is not None:
                kept[name] = kept[name] + more if name in kept else more
        if delta.get("extra_content"):
            kept["extra_content"] = delta["extra_content"]
        if thinking := delta.get("reasoning_content") or delta.get("reasoning"):
            self.listener("thinking", thinking)
        if text := delta.get("content") or delta.get("refusal"):
            self.listener("text", text)
        for part in delta.get("tool_calls") or ():
            self._take_call(part)

    def _take_call(self, part: Json) -> None:
        """Some servers give parallel calls one index or none, so a new id is what makes a new call."""
        function, id, calls = part.get("function") or {}, part.get("id"), self.reply.calls
        call = next((call for call in calls if call["id"] == id), None) if id else self.by_index.get(part.get("index"))
        if not call:
            calls.append(call := ToolCall(id=id or f"call_{uuid4().hex[:24]}", name="", arguments=""))
        self.by_index[part.get("index")] = self.by_index[None] = call
        call["name"] = call["name"] or function.get("name") or ""
        more = function.get("arguments") or ""
        call["arguments"] += more if isinstance(more, str) else json.dumps(more)
        if part.get("extra_content"):
            self.reply.opaque["calls"][call["id"]] = {"extra_content": part["extra_content"]}

    def finish(self) -> Reply:
        return self.reply


def _sent(message: Message, request: Request) -> Iterator[Json]:
    if message.role == Message.Role.ASSISTANT:
        own, preset = request.opaque(message), PRESETS[request.model.provider.preset]
        calls = [
            {
                "id": call["id"] if own else plain_id(message, index),
                "type": "function",
                "function": {"name": plain_name(call), "arguments": valid(call["arguments"])},
                **(own["calls"].get(call["id"], {}) if own else preset.foreign_call),
            }
            for index, call in enumerate(message.calls)
        ]
        with_calls = {**preset.foreign_message, "tool_calls": calls} if calls else {}
        yield {"role": "assistant", "content": message.text, **with_calls, **(own["message"] if own else {})}
        for sent, call in zip(calls, message.calls, strict=True):
            yield {"role": "tool", "tool_call_id": sent["id"], "content": call.get("result", NOT_RUN)}
    text, shown = request.from_user(message)
    parts = [{"type": "image_url", "image_url": {"url": data_url(image)}} for image in shown]
    if text:
        yield {"role": "user", "content": [*parts, {"type": "text", "text": text}] if parts else text}
