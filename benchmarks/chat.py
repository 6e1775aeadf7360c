"""The agent's runtime: a token's way to the socket, our share of a round, and opening a long chat."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import msgpack
import numpy as np

from benchmarks.common import heading
from tests.browser.chromium import chromium, new_page, wait_for_sound
from tests.model_server import KEY, Handler, ModelServer
from tests.servers import Server, until

CHATS, RATE, SECONDS, ROUNDS = 20, 50, 10, 40
FILL = """
from atri_site import database; database.prepare()
from apps.agent.models import Chat, Message
chat = Chat.objects.create(owner_id=1, revision=1, title="Long")
Message.objects.bulk_create(
    Message(chat=chat, revision=1, role=("user", "assistant")[n % 2], text=f"Message {n}. " + "Some **words** here. " * 8,
            calls=[{"id": "c", "name": "midi_query", "arguments": "{}", "result": "A line. " * 10}] * (n % 4 == 1))
    for n in range(1000)
)
print(chat.id)
"""


def chunk(handler: BaseHTTPRequestHandler, delta: dict[str, object], finish: str | None = None) -> None:
    handler.wfile.write(f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': finish}]})}\n\n".encode())


class Timed(Handler):
    """Streams the time of day as its tokens or, asked to "Work", notes when each request came and each reply ended."""

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(time.perf_counter())
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if b"Work" in body[-60_000:] and len(self.server.requests) < 2 * ROUNDS:
            chunk(self, {"tool_calls": [{"id": "a", "function": {"name": "todo", "arguments": "{}"}}]}, "tool_calls")
            return self.server.requests.append(time.perf_counter())
        began = time.time()
        for number in range(RATE * SECONDS * (b"Stream" in body)):
            time.sleep(max(0, began + number / RATE - time.time()))
            chunk(self, {"content": f"{time.time():.4f} "})
        chunk(self, {}, "stop")


def streaming(server: Server) -> None:
    def listen(number: int) -> list[float]:
        chat, delays = server.post("/api/chats"), list[float]()
        with server.socket(f"/ws/chats/{chat}") as socket:
            time.sleep(number / 10)
            server.post(f"/api/chats/{chat}/messages", text="Stream", key="k")
            while len(delays) < RATE * SECONDS:
                if "number" not in (hint := msgpack.unpackb(socket.recv(30))):
                    delays += [
                        time.time() - float(sent) for p in hint["pieces"] for sent in re.findall(r"\S+", p["words"])
                    ]
        return delays

    with ThreadPoolExecutor(CHATS) as pool:
        delays = 1000 * np.concatenate(list(pool.map(listen, range(CHATS))))
    print(
        f"{CHATS} chats, {RATE} tokens a second: median {np.median(delays):.1f} ms, p99 {np.percentile(delays, 99):.1f} ms"
    )


def working(server: Server, model: ModelServer, chat: int, label: str) -> None:
    model.requests.clear()
    server.post(f"/api/chats/{chat}/messages", text="Work", key="work")
    until(lambda: len(model.requests) > 2 * ROUNDS)
    until(lambda: server.get(f"/api/chats/{chat}")["status"] == "done")
    gaps = 1000 * np.diff(model.requests)[1::2]
    print(f"a round, {label}: median {np.median(gaps):.1f} ms, p95 {np.percentile(gaps, 95):.1f} ms")


def main() -> None:
    heading("Chat")
    sys.setswitchinterval(0.0002)  # the model and the listeners share this process
    with tempfile.TemporaryDirectory() as name, ModelServer() as model:
        model.RequestHandlerClass = Timed
        with Server(Path(name) / "data", OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")).sign_up() as server:
            long = int(subprocess.check_output([sys.executable, "-c", FILL], env=os.environ | server.environment))
            with chromium() as browser:
                page, times = new_page(browser, server), []
                page.goto("/studio/1")
                wait_for_sound(page)
                for _ in range(5):
                    page.goto("/chat")
                    link = page.get_by_role("link", name="Long")
                    link.wait_for()
                    times.append(link.evaluate(OPEN))
                print(f"a chat of 1,000 messages opens in {statistics.median(times):.0f} ms")
            working(server, model, server.post("/api/chats"), "in a new chat")
            working(server, model, long, "after 1,000 messages")
            streaming(server)


OPEN = """async (link) => {
  const began = performance.now()
  link.click()
  do await new Promise(requestAnimationFrame); while (!document.querySelector("[role=log] article"))
  await new Promise((painted) => setTimeout(painted))
  return performance.now() - began
}"""

if __name__ == "__main__":
    main()
