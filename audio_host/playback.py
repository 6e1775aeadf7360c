"""One listener's engine. One thread renders as far ahead as the listener's credit allows; another loads sheets."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from audio_host.commands import MAX_WINDOW
from audio_host.engine import Engine, interleaved
from audio_host.errors import SoundError
from audio_host.jit import QUANTUM
from audio_host.library import Library
from audio_host.meters import Meters
from audio_host.planner import Taps
from audio_host.sheet import MASTER, Clock, Sheet
from audio_host.voices.notes import NOTE, NOTE_OFF

log = logging.getLogger(__name__)
BLOCK = 512
METER_BLOCKS = 4
SILENT = 1e-5
IDLE_SECONDS = 1.0  # of silence while stopped, after which nothing is sent

Message = dict[str, Any]


class Playback:
    def __init__(self, send: Callable[[Message], None], library: Library) -> None:
        self.send, self.library = send, library
        self.sheet = Sheet(clock=Clock(quarter=1, ticks=[0, 1], seconds=[0, 1]), strips={})
        self.engine = Engine(self.sheet, library=library, live=True, taps=Taps(post=[MASTER]))
        self.meters, self.blocks = Meters(self.engine), 0
        self.problems: list[str] = []
        self.loop: tuple[int, int] | None = None
        self.epoch = self.credit = self.ringing = 0
        self._inbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._loader = ThreadPoolExecutor(1, "loader")
        self._announced = False
        threading.Thread(target=self._run, name="playback", daemon=True).start()

    def handle(self, message: Message) -> None:
        """Credit goes straight to the renderer. The rest keeps its order behind sheets that are still loading."""
        if message["type"] == "credit":
            self._inbox.put(message)
        else:
            self._loader.submit(self._prepare, message)

    def close(self) -> None:
        self._loader.shutdown(wait=False, cancel_futures=True)
        self._inbox.put(None)

    def _prepare(self, message: Message) -> None:
        try:
            if message["type"] == "sheet":
                self._load(message)
            elif message["type"] == "note":
                kind = NOTE if message["velocity"] else NOTE_OFF
                self.engine.send(message["track"], kind, message["key"], message["velocity"], message["seconds"])
            elif message["type"] == "start":
                message["done"] = done = threading.Event()
                self._inbox.put(message)
                done.wait(5)
                return
            self._inbox.put(message)
        except Exception as error:
            if not isinstance(error, SoundError):
                log.exception("A playback failed")
            self._announced = False
            self.send({"type": "host", "state": "failed", "detail": str(error)})

    def _load(self, revision: Message) -> None:
        before = self.sheet.model_copy(update={"strips": {}}) if revision.get("whole") else self.sheet
        self.sheet = before.revised(revision)
        problems = [*self.engine.load(self.sheet), *revision["remarks"]]
        for problem in set(problems).difference(self.problems):
            self.send({"type": "problem", "detail": problem})
        self.problems = problems
        if not self._announced:
            self._announced = True
            self.send({"type": "host", "state": "ready"})

    def _run(self) -> None:
        engine = self.engine
        while True:
            has_work = self.credit and (engine.playing or self.ringing > 0)
            if has_work and self._inbox.empty():
                self._render(engine)
            elif (message := self._inbox.get()) is None:
                return
            else:
                self._obey(engine, message)

    def _obey(self, engine: Engine, message: Message) -> None:
        if message["type"] == "start":
            self.epoch, self.credit, self.ringing = message["epoch"], message["credit"], 0
            engine.seek(message["tick"], message["playing"])
            engine.set_loop(self.loop)
            self.meters = Meters(engine)
            message["done"].set()
        elif message["type"] == "credit" and message["epoch"] == self.epoch:
            self.credit = min(self.credit + message["blocks"], MAX_WINDOW)
        elif message["type"] == "loop":
            self.loop = message["range"]
            engine.set_loop(self.loop)
        elif message["type"] == "note":
            engine.settle()
            self.ringing = round(IDLE_SECONDS * engine.rate)

    def _render(self, engine: Engine) -> None:
        tick = engine.tick
        audio, master = engine.run(BLOCK // QUANTUM)
        self.meters.loudness.add(master)
        is_sounding = engine.voices or engine.peaks[0] > SILENT
        self.ringing = round(IDLE_SECONDS * engine.rate) if is_sounding else self.ringing - BLOCK
        self.credit -= 1
        is_last = not engine.playing and self.ringing <= 0
        self.blocks += 1
        levels = self.meters.read() if self.blocks % METER_BLOCKS == 0 else None
        block = {"epoch": self.epoch, "ticks": (tick, engine.tick), "last": is_last, "levels": levels}
        self.send({"type": "audio", "audio": interleaved(audio).tobytes(), **block})
