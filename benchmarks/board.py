"""A crowded Board in headless Chromium: 30 chats of 200 messages, three of them streaming, and 200 pins."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

from playwright.sync_api import Browser, Page

from benchmarks.browser import frames
from benchmarks.chat import Timed
from benchmarks.common import heading
from tests.browser.chromium import chromium, new_page, wait_for_sound
from tests.model_server import KEY, ModelServer
from tests.servers import Server, until

FILL = """
from atri_site import database; database.prepare()
from apps.agent.models import Chat, Message
for number in range(30):
    chat = Chat.objects.create(owner_id=1, revision=1, title=f"Idea {number}", state={"project": 1})
    Message.objects.bulk_create(
        Message(chat=chat, revision=1, role=("user", "assistant")[n % 2], text=f"Message {n}. " + "Some **words** here. " * 8,
                calls=[{"id": "c", "name": "midi_query", "arguments": "{}", "result": "A line. " * 10}] * (n % 4 == 1))
        for n in range(200)
    )
"""
STREAMING = (14, 15, 16)
MIDDLE = {"x": 1048, "y": 2 * 1072 + 480}  # of the three that stream
# `frames` counts those with an animation callback, which will be those in which the board moves.
MARK_FRAMES = """() => ["pointermove", "wheel"].forEach(
  (type) => addEventListener(type, () => requestAnimationFrame(() => {}), { capture: true, passive: true }))"""
# A step of the wheel in every frame, as a trackpad gives. Resolves to how often the streaming replies grew meanwhile.
GLIDE = """async () => {
  let grown = 0
  const watcher = new MutationObserver(() => grown++)
  document.querySelectorAll("[role=log]").forEach((log) => watcher.observe(log, { subtree: true, characterData: true }))
  for (let n = 0; n < 150; n++) {
    await new Promise(requestAnimationFrame)
    const step = { deltaX: (n + 25) % 100 < 50 ? 40 : -40, deltaY: -6, bubbles: true, cancelable: true }
    document.querySelector(".vue-flow__pane").dispatchEvent(new WheelEvent("wheel", step))
  }
  return grown
}"""
# When no block in view is still an outline, and each chat there shows its messages.
OPENED = """() => {
  const canvas = document.querySelector("main")?.getBoundingClientRect()
  const seen = [...document.querySelectorAll(".block")].filter((block) => {
    const { left, right, top, bottom } = block.getBoundingClientRect()
    return right > canvas.left && left < canvas.right && bottom > canvas.top && top < canvas.bottom
  })
  const isFar = document.querySelector("[data-detail=far]")
  const isDone = (block) => block.checkVisibility({ visibilityProperty: true }) &&
    (isFar || !block.matches(".outlined, .chat:not(:has([role=log] article))"))
  return seen.length && seen.every(isDone) && new Promise((painted) => setTimeout(() => painted(performance.now())))
}"""


def blocks() -> list[dict[str, object]]:
    """Five rows of six chats, each with two rows of pins under it."""
    notes = [[13_440 * n, 6720, 48 + n * 7 % 24] for n in range(64)]
    sketch = {"track_id": 1, "name": "Lead", "color": "#e8c05c", "start": 0, "end": 64 * 13_440, "bars": [1, 16]}
    contents = [
        {"kind": "note", "text": "Try the bridge a third higher.\n" * 4},
        {"kind": "reply", "text": "A **reply** that was worth keeping. " * 8},
        {"kind": "edit", "project": 1, "change": 1, "sketches": [sketch | {"added": notes, "removed": []}]},
        {"kind": "call", "name": "listen", "text": "Loudness -14.2 LUFS, true peak -1.0 dBTP.\n" * 12},
    ]
    chats = [
        {"x": n % 6 * 424, "y": n // 6 * 1072, "width": 400, "height": 640, "content": {"kind": "chat", "id": n + 1}}
        for n in range(30)
    ]
    pins = [
        {"x": (n % 20 - 5) * 284, "y": n // 40 * 1072 + 664 + n // 20 % 2 * 204, "width": 260, "height": 180}
        | {"content": contents[n % 4]}
        for n in range(200)
    ]
    return [each | {"key": str(n), "z": n, "closed": False} for n, each in enumerate([*chats, *pins])]


def visit(browser: Browser, server: Server, zoom: float) -> tuple[Page, float]:
    """With an empty cache, while three replies stream."""
    server.send("PATCH", "/api/projects/1/board", json={"view": MIDDLE | {"zoom": zoom}}).raise_for_status()
    stream(server)
    page = new_page(browser, server)
    page.goto("/board/1", wait_until="commit")
    return page, page.wait_for_function(OPENED, timeout=60_000).json_value()


def stream(server: Server) -> None:
    for chat in STREAMING:
        server.post(f"/api/chats/{chat}/stop")
        server.post(f"/api/chats/{chat}/messages", text="Stream", key=uuid4().hex)
    until(
        lambda: all(server.get(f"/api/chats/{chat}?count=1")["messages"][0]["text"][:1].isdigit() for chat in STREAMING)
    )


def measure(browser: Browser, server: Server, zoom: float) -> None:
    times = []
    for _ in range(3):
        page, opened = visit(browser, server, zoom)
        times.append(opened)
        if len(times) < 3:
            page.context.close()
    print(f"at zoom {zoom} it opens in {statistics.median(times) / 1000:.2f} s")
    page.evaluate(MARK_FRAMES)
    stream(server)
    page.mouse.move(700, 450)
    page.mouse.down(button="middle")
    frames(browser, page, "  dragging", lambda n: page.mouse.move(700 + 16 * (25 - abs(n % 50 - 25)), 450 - n))
    page.mouse.up(button="middle")
    stream(server)
    frames(browser, page, "  across, by wheel", lambda n: page.mouse.wheel(40 if (n + 25) % 100 < 50 else -40, 6))
    page.context.close()
    page = visit(browser, server, zoom)[0]
    page.wait_for_timeout(2000)  # until the blocks out of view have arrived too
    grown: list[int] = []
    frames(browser, page, "  gliding", lambda n: None if n else grown.append(page.evaluate(GLIDE)))
    print(f"    replies grew {grown[0]} times on the way")
    page.context.close()


def main() -> None:
    heading("Board")
    with tempfile.TemporaryDirectory() as name, ModelServer() as model:
        model.RequestHandlerClass = Timed
        with Server(Path(name) / "data", OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")).sign_up() as server:
            subprocess.run([sys.executable, "-c", FILL], env=os.environ | server.environment, check=True)
            server.send("PATCH", "/api/projects/1/board", json={"put": blocks()}).raise_for_status()
            with chromium() as browser:
                page = new_page(browser, server)
                page.goto("/studio/1")
                wait_for_sound(page)  # so that the host has finished compiling
                page.context.close()
                for zoom in (1, 0.6, 0.35):
                    measure(browser, server, zoom)


if __name__ == "__main__":
    main()
