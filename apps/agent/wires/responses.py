"""OpenAI's Responses. Nothing is stored there: each request carries the reasoning back, encrypted."""

from collections.abc import Iterator

import openai as sdk

from apps.agent.models import Message, ToolCall
from apps.agent.wires import NOT_RUN, Listener, Reply, Request, StreamError, data_url, plain_id, plain_name, valid
from apps.core.tooling import Json

Client, PATH = sdk.AsyncOpenAI, "/responses"


def body_of(request: Request) -> Json:
    items = list(request.translated(_sent))
    body: Json = {"instructions": request.system, "input": items, "store": False}
    body["tools"] = [
        {"type": "function", "name": t.name, "description": t.description, "parameters": t.schema, "strict": False}
        for t in request.tools
    ]
    if request.model.max_tokens:
        body["max_output_tokens"] = request.model.max_tokens
    if request.cache_key:
        body["prompt_cache_key"] = request.cache_key
    if request.thinking != "usual":
        body["reasoning"] = (
            {"effort": "none"} if request.thinking == "off" else {"effort": request.thinking, "summary": "auto"}
        )
    return body


class Reader:
    def __init__(self, listener: Listener) -> None:
        self.listener, self.reply = listener, Reply(opaque=[])

    def take(self, event: Json) -> None:
        kind, reply = event["type"].removeprefix("response."), self.reply
        if kind in ("output_text.delta", "refusal.delta"):
            self.listener("text", event["delta"])
        elif kind in ("reasoning_summary_text.delta", "reasoning_text.delta"):
            self.listener("thinking", event["delta"])
        elif kind == "reasoning_summary_part.done":
            self.listener("thinking", "\n\n")
        elif kind == "output_item.done":
            reply.opaque.append(item := event["item"])
            if item["type"] == "function_call":
                reply.calls.append(ToolCall(id=item["call_id"], name=item["name"], arguments=item["arguments"]))
                item["arguments"] = valid(item["arguments"])
        elif kind in ("completed", "incomplete"):
            reason = (event["response"].get("incomplete_details") or {}).get("reason")
            reply.stop = "refusal" if reason == "content_filter" else "length" if reason else "end"
            if usage := event["response"].get("usage"):
                details = usage.get("input_tokens_details") or {}
                reply.usage = {"input": usage["input_tokens"], "output": usage["output_tokens"]}
                reply.usage |= {
                    "cached": details.get("cached_tokens", 0),
                    "written": details.get("cache_write_tokens", 0),
                }
        elif kind in ("failed", "error"):
            raise StreamError((event.get("response", {}).get("error") or event).get("message", ""))

    def finish(self) -> Reply:
        """Reasoning is refused without the item that it led to, or without its encrypted form."""
        items = self.reply.opaque
        while items and items[-1]["type"] == "reasoning":
            items.pop()
        if any(item["type"] == "reasoning" and not item.get("encrypted_content") for item in items):
            self.reply.opaque = None
        return self.reply


def _sent(message: Message, request: Request) -> Iterator[Json]:
    if message.role == Message.Role.ASSISTANT:
        own = request.opaque(message)
        calls = [(call["id"] if own else plain_id(message, index), call) for index, call in enumerate(message.calls)]
        yield from own or [
            *[{"role": "assistant", "content": message.text}] * bool(message.text.strip()),
            *(
                {"type": "function_call", "call_id": id, "name": plain_name(c), "arguments": valid(c["arguments"])}
                for id, c in calls
            ),
        ]
        for id, call in calls:
            yield {"type": "function_call_output", "call_id": id, "output": call.get("result", NOT_RUN)}
    text, shown = request.from_user(message)
    if text:
        parts = [{"type": "input_image", "image_url": data_url(image), "detail": "auto"} for image in shown]
        yield {"role": "user", "content": [*parts, {"type": "input_text", "text": text}]}
