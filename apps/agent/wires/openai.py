"""Chat completions, as OpenAI and its many imitators speak them."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal
from uuid import uuid4

import httpx2
import openai

from apps.agent.models import Message, Provider, ToolCall
from apps.agent.wires import NOT_RUN, Listener, Reply, Request, as_object, spoken

FAILURES = (openai.OpenAIError, httpx2.HTTPError, json.JSONDecodeError)
STOPS: dict[str, Literal["length", "refusal"]] = {"length": "length", "content_filter": "refusal"}


@lru_cache(maxsize=16)
def _client(url: str, key: str) -> openai.OpenAI:
    return openai.OpenAI(base_url=url, api_key=key)


def stream(provider: Provider, request: Request, listener: Listener) -> Reply:
    body: dict[str, Any] = {"messages": [{"role": "system", "content": request.system}]}
    body["messages"] += [sent for message in request.messages for sent in _sent(message, provider)]
    if request.tools:
        body["tools"] = [
            {
                "type": "function",
                "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
            }
            for tool in request.tools
        ]
    if provider.max_tokens:  # OpenAI refuses the old name, and many others do not know the new
        body["max_tokens" if provider.base_url else "max_completion_tokens"] = provider.max_tokens
    reply = Reply(opaque={"message": {}, "calls": {}})
    by_index: dict[int | None, ToolCall] = {}
    completions = _client(provider.url, provider.key()).chat.completions
    with completions.create(
        model=provider.model, messages=[], stream=True, stream_options={"include_usage": True}, extra_body=body
    ) as chunks:
        for chunk in chunks:
            if chunk.usage:
                reply.usage = {"input": chunk.usage.prompt_tokens or 0, "output": chunk.usage.completion_tokens or 0}
            for choice in chunk.choices or ():
                _take(choice.delta.to_dict(warnings=False) if choice.delta else {}, reply, by_index, listener)
                if choice.finish_reason:
                    reply.stop = STOPS.get(choice.finish_reason, "end")
    return reply


def _take(delta: dict[str, Any], reply: Reply, by_index: dict[int | None, ToolCall], listener: Listener) -> None:
    kept = reply.opaque["message"]
    for name in ("reasoning_content", "reasoning", "reasoning_details"):
        if (more := delta.get(name)) is not None:
            kept[name] = kept[name] + more if name in kept else more
    if delta.get("extra_content"):
        kept["extra_content"] = delta["extra_content"]
    if thinking := delta.get("reasoning_content") or delta.get("reasoning"):
        listener("thinking", thinking)
    if text := delta.get("content") or delta.get("refusal"):
        listener("text", text)
    for part in delta.get("tool_calls") or ():
        function, id = part.get("function") or {}, part.get("id")
        # Some servers give parallel calls one index or none, so a new id is what makes a new call.
        call = next((call for call in reply.calls if call["id"] == id), None) if id else by_index.get(part.get("index"))
        if not call:
            reply.calls.append(call := ToolCall(id=id or f"call_{uuid4().hex[:24]}", name="", arguments=""))
        by_index[part.get("index")] = by_index[None] = call
        call["name"] = call["name"] or function.get("name") or ""
        more = function.get("arguments") or ""
        call["arguments"] += more if isinstance(more, str) else json.dumps(more)
        if part.get("extra_content"):
            reply.opaque["calls"][call["id"]] = {"extra_content": part["extra_content"]}


def _sent(message: Message, provider: Provider) -> Iterator[dict[str, Any]]:
    if message.role != Message.Role.ASSISTANT:
        yield {"role": "user", "content": spoken(message)}
        return
    opaque = message.opaque if message.opaque and message.made_by == provider.identity else {"message": {}, "calls": {}}
    calls = [
        {
            "id": call["id"],
            "type": "function",
            "function": {"name": call["name"], "arguments": _valid(call["arguments"])},
        }
        | opaque["calls"].get(call["id"], {})
        for call in message.calls
    ]
    yield {
        "role": "assistant",
        "content": message.text,
        **opaque["message"],
        **({"tool_calls": calls} if calls else {}),
    }
    for call in message.calls:
        yield {"role": "tool", "tool_call_id": call["id"], "content": call.get("result", NOT_RUN)}


def _valid(arguments: str) -> str:
    """Servers that parse the history would refuse every later request over one broken call."""
    return (
        arguments if "unparsable" not in (parsed := as_object(arguments)) and arguments.strip() else json.dumps(parsed)
    )
