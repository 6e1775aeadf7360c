"""A scripted model on loopback. It speaks the three streaming formats and refuses what the real services refuse."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789"


@dataclass
class Say:
    """One reply. With `gate`, it pauses after its first words until the gate is set."""

    text: str = ""
    calls: list = field(default_factory=list)  # (name, arguments as a dict or as raw text)
    thinking: str = ""
    gate: threading.Event | None = None
    breaks_off: bool = False
    same_index: bool = False
    status: int = 200
    headers: dict = field(default_factory=dict)
    is_cut: bool = False  # by the length limit
    fails_midway: bool = False
    tokens: int = 0  # of input to report, in place of a third of the request's bytes
    pause: float = 0  # seconds between events


def _pieces(text, size=7):
    return [text[at : at + size] for at in range(0, len(text), size)]


def _raw(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def openai_events(say, number, tokens):
    def chunk(delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return None, {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}

    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"reasoning_content": piece}) for piece in _pieces(say.thinking))
    yield from (chunk({"content": piece}) for piece in _pieces(say.text))
    for index, (name, arguments) in enumerate(say.calls):
        place = {"index": 0 if say.same_index else index}
        function = {"name": name, "arguments": ""}
        yield chunk(
            {"tool_calls": [{**place, "id": f"call.{number}.{index}", "type": "function", "function": function}]}
        )
        yield from (
            chunk({"tool_calls": [{**place, "function": {"arguments": p}}]}) for p in _pieces(_raw(arguments), 23)
        )
    if not say.breaks_off:
        yield chunk({}, "length" if say.is_cut else "tool_calls" if say.calls else "stop")
        usage = {"prompt_tokens": tokens, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 5}}
        yield None, chunk({})[1] | {"choices": [], "usage": usage}
        yield None, "[DONE]"


def anthropic_events(say, number, tokens):
    def event(kind, **fields):
        return kind, {"type": kind, **fields}

    blocks = []
    if say.thinking:
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in _pieces(say.thinking)]
        signature = {"type": "signature_delta", "signature": f"signed:{say.thinking}"}
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, [*deltas, signature]))
    if say.text:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": p} for p in _pieces(say.text)]))
    for index, (name, arguments) in enumerate(say.calls):
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in _pieces(_raw(arguments), 23)]
        blocks.append(({"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": {}}, deltas))
    usage = {"input_tokens": tokens - 5, "cache_read_input_tokens": 5, "output_tokens": 1}
    yield event(
        "message_start",
        message={"id": "m", "type": "message", "role": "assistant", "content": [], "model": "m", "usage": usage},
    )
    for index, (block, deltas) in enumerate(blocks):
        yield event("content_block_start", index=index, content_block=block)
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    if not say.breaks_off:
        yield event(
            "message_delta",
            delta={"stop_reason": "max_tokens" if say.is_cut else "tool_use" if say.calls else "end_turn"},
            usage={"output_tokens": 7},
        )
        yield event("message_stop")


def responses_events(say, number, tokens):
    def event(kind, **fields):
        return f"response.{kind}", {"type": f"response.{kind}", **fields}

    yield event("created", response={"id": "r", "status": "in_progress"})
    if say.thinking:
        yield from (event("reasoning_summary_text.delta", delta=piece) for piece in _pieces(say.thinking))
        summary = [{"type": "summary_text", "text": say.thinking}]
        item = {
            "type": "reasoning",
            "id": f"rs_{number}",
            "summary": summary,
            "encrypted_content": f"signed:{say.thinking}",
        }
        yield event("output_item.done", item=item)
    if say.text:
        yield event("output_item.added", item={"type": "message", "content": []})
        yield from (event("output_text.delta", delta=piece) for piece in _pieces(say.text))
        content = [{"type": "output_text", "text": say.text, "annotations": []}]
        yield event(
            "output_item.done", item={"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
        )
    for index, (name, arguments) in enumerate(say.calls):
        call = {
            "id": f"fc_{number}_{index}",
            "call_id": f"call_{number}x{index}",
            "name": name,
            "arguments": _raw(arguments),
        }
        yield event("output_item.done", item={"type": "function_call", **call})
    if not say.breaks_off:
        usage = {"input_tokens": tokens, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 5}}
        details = {"reason": "max_output_tokens"} if say.is_cut else None
        yield event(
            "incomplete" if say.is_cut else "completed", response={"usage": usage, "incomplete_details": details}
        )


def check_names(*names):
    assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in names), "a name does not match the pattern"


def check_responses(body):
    items, waiting = body["input"], []
    check_names(*(tool["name"] for tool in body["tools"]), *(item["name"] for item in items if "name" in item))
    for item, following in zip(items, [*items[1:], {}], strict=True):
        if item.get("type") == "reasoning":
            assert item["encrypted_content"] == f"signed:{item['summary'][0]['text']}", "encrypted content was altered"
            assert following.get("id", "").endswith(item["id"][2:]) or "fc" + item["id"][2:] in following.get(
                "id", ""
            ), "an item of type reasoning was provided without its required following item"
        elif item.get("type") == "function_call":
            waiting.append(item["call_id"])
        elif item.get("type") == "function_call_output":
            assert item["call_id"] == waiting.pop(0), "a result without its call"
        else:
            assert not waiting, "a call without its result"
    assert not waiting, "a call without its result"


def check_openai(body):
    waiting = []
    assert body.get("tools") != [], "an empty list of tools"
    check_names(*(tool["function"]["name"] for tool in body.get("tools", ())))
    for message in body["messages"]:
        if message["role"] == "tool":
            assert message["tool_call_id"] == waiting.pop(0), "a result without its call"
            continue
        assert not waiting, "a call without its result"
        waiting = [call["id"] for call in message.get("tool_calls", [])]
        assert message["content"] or waiting, "an empty message"
        for call in message.get("tool_calls", []):
            check_names(call["function"]["name"])
            assert len(call["id"]) <= 40, "a call's id is too long"
            assert "thinking" not in body or "reasoning_content" in message, "reasoning_content must be passed back"
            assert isinstance(json.loads(call["function"]["arguments"]), dict), "arguments that are no object"
    assert not waiting, "a call without its result"


def check_anthropic(body):
    assert body["max_tokens"] > 0, "no max_tokens"
    assert "temperature" not in body, "temperature is deprecated for this model"
    assert json.dumps(body).count('"cache_control"') <= 4, "too many cache marks"
    assert body.get("thinking", {}).get("budget_tokens", 0) < body["max_tokens"], "a budget over max_tokens"
    check_names(*(tool["name"] for tool in body.get("tools", ())))
    assert body["messages"][0]["role"] == body["messages"][-1]["role"] == "user", "the user must open and close"
    waiting = []
    for message in body["messages"]:
        blocks = message["content"]
        assert blocks, "an empty message"
        assert [block.get("tool_use_id") for block in blocks[: len(waiting)]] == waiting, "results must come first"
        assert sum(block["type"] == "tool_result" for block in blocks) == len(waiting), "a result without its call"
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        for block in blocks:
            assert block["type"] != "text" or block["text"].strip(), "an empty text block"
            assert block["type"] != "thinking" or block["signature"] == f"signed:{block['thinking']}", "a bad signature"
            assert block["type"] != "tool_use" or re.fullmatch(r"[\w-]+", block["id"]), "a bad id"


WIRES = {
    "/v1/chat/completions": (check_openai, openai_events),
    "/v1/responses": (check_responses, responses_events),
    "/v1/messages": (check_anthropic, anthropic_events),
}


class Handler(BaseHTTPRequestHandler):
    def has_key(self):
        key = self.headers["X-Api-Key"] or self.headers["Authorization"].removeprefix("Bearer ")
        return key == KEY or self.refuse(401, f"Incorrect API key: {key}")

    def do_GET(self):
        if self.has_key():
            priced = {
                "id": "priced",
                "context_length": 64_000,
                "pricing": {"prompt": "0.000003", "completion": "0.000015"},
            }
            self.answer(200, {"data": [{"id": "scripted"}, priced], "has_more": False})

    def do_POST(self):
        raw, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        if self.path.startswith("/moved/"):
            return self.answer(307, {}, {"Location": self.path.removeprefix("/moved")})
        if self.path == "/v1/traces":
            server.traces.append(raw)
            return self.answer(200, {})
        (check, events), body = WIRES[self.path], json.loads(raw)
        server.requests.append(body)
        if not self.has_key():
            return
        try:
            check(body)
            assert len(raw) // 3 <= server.window, f"prompt is too long: {len(raw) // 3} tokens"
            say = server.decide(body)
        except (AssertionError, IndexError, ValueError) as error:
            return self.refuse(400, f"Refused: {error}")
        if say.status != 200:
            return self.refuse(say.status, say.text, say.headers)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        due = time.monotonic()
        for index, (name, data) in enumerate(events(say, len(server.requests), say.tokens or len(raw) // 3)):
            if say.fails_midway and index == 4:
                name, data = "error", {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
            self.wfile.write(f"{f'event: {name}{chr(10)}' if name else ''}data: {_raw(data)}\n\n".encode())
            if name == "error":
                return
            if say.gate and index == 3:
                say.gate.wait(30)
                due = time.monotonic()
            time.sleep(max(0, (due := due + say.pause) - time.monotonic()))

    def refuse(self, status, message, headers=()):
        self.answer(status, {"type": "error", "error": {"type": "invalid_request_error", "message": message}}, headers)

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 100

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests, self.traces, self.window = [], [], [], 10**9
        self.decide = lambda body: self.script.pop(0)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def url(self, kind):
        return f"http://127.0.0.1:{self.server_port}{'/v1' * (kind != 'anthropic')}"

    def handle_error(self, request, address):
        """A client that was stopped or killed hangs up in mid-reply."""

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)
