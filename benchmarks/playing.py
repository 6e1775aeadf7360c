"""Playing on a paced sound card under load, and how soon a live note sounds."""

import os
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from apps.music.time import QUARTER
from benchmarks.common import heading
from tests.browser.chromium import chromium, new_page, wait_for_sound
from tests.hosts import CARD, Ear, finished, paced_card, set_up, wait_for_host
from tests.servers import Server

KEY_TO_WORKLET = """async () => {
  const wait = (ms) => new Promise((done) => setTimeout(done, ms)), times = []
  const turns = () => new Promise((done) => (tap.port.onmessage = ({ data }) => done(data)))
  const key = (type) => document.body.dispatchEvent(new KeyboardEvent(type, { code: "KeyA", key: "a", bubbles: true }))
  for (let count = 0; count < 101; count++) {
    await wait(100 + (count % 23))
    const began = Date.now()
    key("keydown")
    times.push((await turns()) - began)
    key("keyup")
    await turns()
  }
  return times.slice(1)
}"""
# A second worklet hears the first, and says when sound begins and ends.
TAP = """const code = `registerProcessor("tap", class extends AudioWorkletProcessor {
  process([[samples = []]]) {
    const isLoud = samples.some((sample) => Math.abs(sample) > 1e-4)
    if (isLoud !== !!this.wasLoud) this.port.postMessage(Date.now())
    this.wasLoud = isLoud
    return true
  }
})`
const join = AudioWorkletNode.prototype.connect
AudioWorkletNode.prototype.connect = function (target) {
  const { context } = this, module = URL.createObjectURL(new Blob([code], { type: "text/javascript" }))
  context.audioWorklet.addModule(module).then(() => join.call(this, (window.tap = new AudioWorkletNode(context, "tap"))))
  this.port.addEventListener("message", ({ data }) => (window.queued = [data.window, context.baseLatency]))
  return join.call(this, target)
}"""


def under_load(server: Server, seconds: float) -> None:
    (demo,), (host,) = (server.get(f"/api/{path}") for path in ("projects", "hosts"))
    id, stop = demo["id"], threading.Event()
    wait_for_host(server, host["id"])
    set_up(server, host["id"], output=CARD, buffer=128)
    for track in range(7, 15):  # 25 held organ notes on each
        notes = [{"start": 0, "length": 400 * QUARTER, "pitch": 48 + key, "velocity": 40} for key in range(25)]
        organ = {"op": "add_track", "instrument": {"kind": "sampler", "program": 16}}
        server.edit(id, organ, {"op": "add_notes", "track_id": track, "notes": notes})
    counts = {"edits": 0, "renders": 0}

    def edit() -> None:
        while not stop.wait(max(0.0, began + counts["edits"] / 10 - time.monotonic())):
            note = {"start": counts["edits"] * QUARTER // 4, "length": QUARTER // 4, "pitch": 60 + counts["edits"] % 12}
            server.edit(id, {"op": "add_notes", "track_id": 3, "notes": [note]})
            counts["edits"] += 1

    def render() -> None:
        while not stop.is_set():
            finished(server, server.post(f"/api/projects/{id}/exports", ending="wav", options={"dry": True}))
            counts["renders"] += 1

    with server.socket(f"/ws/projects/{id}/audio") as socket:
        (ear := Ear(socket, host["id"], card=True)).start()
        began, threads = time.monotonic(), [threading.Thread(target=work) for work in (edit, render)]
        for thread in threads:
            thread.start()
        health = ear.wait("played", lambda message: time.monotonic() > began + seconds, seconds + 20)["health"]
        stop.set()
        for thread in threads:
            thread.join()
    print(f"{seconds:g} s at 128 frames with {counts}: {health}")


def note_to_buffer() -> None:
    from audio_host.devices.playing import OnCard
    from audio_host.devices.settings import Settings
    from audio_host.library import Library
    from audio_host.playback import Line

    playback, times = OnCard(Line(lambda message: None, Library(), print), Settings(buffer=128)), []
    playback.handle({"type": "sheet", "strips": [(1, {"id": 1, "synth": {"attack": 1, "release": 1}})], "remarks": []})
    time.sleep(3)
    for count in range(100):
        ring, began = playback.ring, time.perf_counter()
        first = ring.read // 64 * 64
        playback.handle({"type": "note", "track": 1, "key": 69, "velocity": 100, "seconds": None})
        while not np.abs(ring.quanta(0, first, ring.read)).max(initial=0) > 1e-4:
            time.sleep(0.0002)
        times.append((time.perf_counter() - began) * 1000)
        playback.handle({"type": "note", "track": 1, "key": 69, "velocity": 0, "seconds": None})
        time.sleep(0.08 + count / 10_000)
    playback.close()
    print(f"Note to the device's buffer: {_spread(times)}; {ring.pace['underruns']} underruns")


def key_to_worklet(server: Server) -> None:
    id = server.post("/api/projects", title="Keys")["id"]
    synth = {
        "op": "add_track",
        "instrument": {"kind": "synth", "preset": "Analog Bass", "params": {"attack": 1, "release": 10}},
    }
    server.edit(id, synth)
    with chromium() as browser:
        (page := new_page(browser, server, bypass_csp=True)).add_init_script(TAP)
        page.goto(f"/studio/{id}")
        wait_for_sound(page)
        page.keyboard.press("B")
        page.keyboard.press("Space")
        page.get_by_role("group", name="Keyboard").wait_for()
        print(f"Key to the worklet's output, while playing: {_spread(page.evaluate(KEY_TO_WORKLET))}")
        print("Frames in the queue, and the browser's own buffer in seconds:", page.evaluate("queued"))


def _spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.1f} ms, p95 {np.percentile(times, 95):.1f} ms"


def main(seconds: float = 60) -> None:
    heading("Playing")
    with paced_card() as card, tempfile.TemporaryDirectory() as name:
        os.environ.update(card.variables)
        with Server(Path(name) / "data") as server:
            under_load(server.sign_up(), seconds)
            key_to_worklet(server)
        note_to_buffer()


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
