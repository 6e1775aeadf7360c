"""A scripted model on loopback. It speaks both providers' streaming formats and refuses what they refuse."""

import json
import re
import threading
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


def _pieces(text, size=7):
    return [text[at : at + size] for at in range(0, len(text), size)]


def _raw(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def openai_events(say, number):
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
        yield chunk({}, "tool_calls" if say.calls else "stop")
        yield (
            None,
            chunk({})[1] | {"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}},
        )
        yield None, "[DONE]"


def anthropic_events(say, number):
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
    usage = {"input_tokens": 11, "output_tokens": 1}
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
            "message_delta", delta={"stop_reason": "tool_use" if say.calls else "end_turn"}, usage={"output_tokens": 7}
        )
        yield event("message_stop")


def check_openai(body):
    waiting = []
    for message in body["messages"]:
        if message["role"] == "tool":
            assert message["tool_call_id"] == waiting.pop(0), "a result without its call"
            continue
        assert not waiting, "a call without its result"
        waiting = [call["id"] for call in message.get("tool_calls", [])]
        assert message["content"] or waiting, "an empty message"
        for call in message.get("tool_calls", []):
            assert isinstance(json.loads(call["function"]["arguments"]), dict), "arguments that are no object"
    assert not waiting, "a call without its result"


def check_anthropic(body):
    assert body["max_tokens"] > 0, "no max_tokens"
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


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_openai = {"/v1/chat/completions": True, "/v1/messages": False}[self.path]
        key = self.headers["Authorization"].removeprefix("Bearer ")
        self.server.requests.append(body)
        if key != KEY:
            return self.refuse(401, f"Incorrect API key: {key}")
        try:
            (check_openai if is_openai else check_anthropic)(body)
            say = self.server.script.pop(0)
        except (AssertionError, IndexError, ValueError) as error:
            return self.refuse(400, f"Refused: {error}")
        if say.status != 200:
            return self.refuse(say.status, say.text)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for index, (name, data) in enumerate(
            (openai_events if is_openai else anthropic_events)(say, len(self.server.requests))
        ):
            self.wfile.write(f"{f'event: {name}{chr(10)}' if name else ''}data: {_raw(data)}\n\n".encode())
            if say.gate and index == 3:
                say.gate.wait(30)

    def refuse(self, status, message):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(
            json.dumps({"type": "error", "error": {"type": "invalid_request_error", "message": message}}).encode()
        )

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = [], []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def url(self, kind):
        return f"http://127.0.0.1:{self.server_port}{'/v1' * (kind == 'openai')}"

    def handle_error(self, request, address):
        """A client that was stopped or killed hangs up in mid-reply."""

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)
