"""The Studio in headless Chromium, which draws without a GPU."""

import gzip
import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.common import generated_midi, heading
from tests.browser.chromium import Studio, chromium, new_page, wait_for_sound
from tests.servers import Server

# Notes the time of each key press, and of each moment at which the worklet's output goes from silence to sound.
EAR = """
window.pressed = []; window.heard = []
addEventListener("keydown", (event) => pressed.push(event.timeStamp), true)
const connect = AudioWorkletNode.prototype.connect
AudioWorkletNode.prototype.connect = function (target) {
  const ear = this.context.createAnalyser(), samples = new Float32Array(ear.fftSize = 128)
  let wasSilent = true
  const listen = () => {
    ear.getFloatTimeDomainData(samples)
    const isSilent = samples.every((sample) => Math.abs(sample) < 1e-4)
    if (wasSilent && !isSilent) heard.push(performance.now())
    wasSilent = isSilent
  }
  setInterval(listen, 1)
  window.output = this.context
  connect.call(this, ear)
  return connect.call(this, target)
}
"""


def hearing(browser: Browser, server: Server) -> None:
    page = new_page(browser, server)
    page.add_init_script(EAR)
    organ = {"op": "add_track", "instrument": {"kind": "synth", "preset": "Combo Organ"}}
    id = server.post("/api/projects", title="Latency")["id"]
    server.edit(
        id, organ, {"op": "remove_track", "track_id": -1}, {"op": "write_score", "track_id": 1, "score": "1: A4*400"}
    )
    studio = Studio(page, server, id)
    wait_for_sound(page)

    def delays(silence: str, sound: str) -> str:
        found = []
        for trial in range(20):
            studio.press(silence)
            page.wait_for_timeout(400 + trial)
            studio.press(sound)
            page.wait_for_timeout(300)
            found.append(page.evaluate("heard.at(-1) - pressed.at(-1)"))
        assert min(found) > 0
        return f"median {statistics.median(found):.0f} ms, worst {max(found):.0f} ms"

    studio.press("Space")
    page.wait_for_timeout(1000)
    print("from Space to sound in the worklet:", delays("Space", "Space"))
    print("from an edit (unmute) to sound in the worklet:", delays("m", "m"))
    print(f"the device adds {page.evaluate('1000 * (output.outputLatency + output.baseLatency)'):.0f} ms")
    page.context.close()


def frames(browser: Browser, page: Page, label: str, step: Callable[[int], None]) -> None:
    """All that the page's main thread does from one frame to the next, by Chromium's own trace: script, layout, paint."""
    browser.start_tracing(page=page, categories=["devtools.timeline", "disabled-by-default-devtools.timeline"])
    for number in range(150):
        step(number)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    drawn = [event for event in events if event["name"] == "FireAnimationFrame"]
    main = [event for event in events if (event["pid"], event["tid"]) == (drawn[0]["pid"], drawn[0]["tid"])]
    commits = np.array(sorted(event["ts"] for event in main if event["name"] == "Commit"))
    tasks = [event for event in main if event["name"] == "RunTask" and "tdur" in event]
    costs = np.bincount(
        np.searchsorted(commits, [task["ts"] for task in tasks]), [task["tdur"] / 1000 for task in tasks]
    )
    costs = costs[np.unique(np.searchsorted(commits, [event["ts"] for event in drawn]))]
    print(f"{label}: median {np.median(costs):.1f} ms, p95 {np.percentile(costs, 95):.1f} ms over {len(costs)} frames")


def drawing(browser: Browser, server: Server, folder: Path) -> None:
    with generated_midi(folder / "large.mid", 100_000, 64).open("rb") as file:
        id = server.send("POST", "/api/projects/import", files={"file": file}).json()["project"]["id"]
    opens = []
    for _ in range(5):
        page, scripts = new_page(browser, server), []
        page.on(
            "response", lambda response, scripts=scripts: response.url.endswith(".js") and scripts.append(response.url)
        )
        page.goto(f"/studio/{id}")
        painted = "() => document.querySelector('canvas[aria-label*=\"notes of\"]')?.width > 300 && performance.now()"
        opens.append(page.wait_for_function(painted).json_value())
        wait_for_sound(page)
        if len(opens) < 5:
            page.context.close()
    size = sum(len(gzip.compress(server.http.get(url).content)) for url in set(scripts))
    print(
        f"100,000 notes on 64 tracks open in {statistics.median(opens) / 1000:.2f} s, with {size / 1000:.0f} kB of gzipped script"
    )

    studio, mouse, keyboard = Studio(page, server, id), page.mouse, page.keyboard
    for name, place in (("timeline", studio.clip(30, 3)), ("piano roll", studio.note(8, 66))):
        mouse.move(*place)
        keyboard.down("Control")
        frames(browser, page, f"{name}, zooming", lambda n: mouse.wheel(0, 8 if n % 50 < 25 else -8))
        keyboard.up("Control")
        frames(
            browser,
            page,
            f"{name}, scrolling",
            lambda n: mouse.wheel(20 if n < 75 else -20, 12 if n % 50 < 25 else -12),
        )

    studio.press("z")
    mouse.move(*studio.clip(30, 3))
    frames(browser, page, "timeline, the whole song, scrolling", lambda n: mouse.wheel(0, 15))
    studio.press("Space")
    frames(browser, page, "the same while playing", lambda n: mouse.wheel(0, -15))
    studio.press("Space", "n", "z")
    mouse.move(*studio.note(8, 66))
    keyboard.down("Alt")
    for _ in range(8):
        mouse.wheel(0, 100)
    keyboard.up("Alt")
    studio.press("Control+a")
    x, y = studio.at(" notes of ", 300, 150)
    while page.evaluate(f"document.elementFromPoint({x}, {y}).style.cursor") not in ("move", "ew-resize"):
        mouse.move(x := x + 1, y)
    mouse.down()
    label = page.get_by_role("img", name=" notes of ").get_attribute("aria-label").partition(" of")[0]
    frames(browser, page, f"dragging {label}, all in view", lambda n: mouse.move(x + 2 * n, y + n % 30))
    mouse.up()


def main() -> None:
    heading("Browser")
    with tempfile.TemporaryDirectory() as name, Server(Path(name) / "data").sign_up() as server, chromium() as browser:
        hearing(browser, server)
        drawing(browser, server, Path(name))


if __name__ == "__main__":
    main()
