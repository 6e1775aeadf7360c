"""One listener's engine. One thread renders, another loads sheets, and a third watches the plugins."""

import hashlib
import json
import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from audio_host.engine import Engine
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.meters import Meters
from audio_host.planner import Taps
from audio_host.plugins.rack import Slot
from audio_host.sheet import MASTER, Clock, File, Sheet
from audio_host.voices.notes import NOTE, NOTE_OFF

log = logging.getLogger(__name__)
WATCH_SECONDS = 0.1

Message = dict[str, Any]


@dataclass(frozen=True)
class Line:
    """A playback's ways to its listener, to files, and to the server. `upload` takes a route, bytes and arguments."""

    send: Callable[[Message], None]
    library: Library
    upload: Callable[..., None]


class Playback:
    def __init__(self, line: Line, rate: int = 48_000) -> None:
        self.line = line
        self.sheet = Sheet(clock=Clock(quarter=1, ticks=[0, 1], seconds=[0, 1]), strips={})
        self.engine = Engine(self.sheet, rate, line.library, live=True, taps=Taps(post=[MASTER]))
        self.meters = Meters(self.engine)
        self.problems: list[str] = []
        self.loop: tuple[int, int] | None = None
        self.epoch = 0
        self.inbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.is_closed = threading.Event()
        self._loader = ThreadPoolExecutor(1, "loader")
        self._announced = False
        self._editing: set[tuple[int, int]] = set()
        for work in (self.run, self._watch):
            threading.Thread(target=work, name="playback", daemon=True).start()

    def run(self) -> None:
        """Renders, and obeys what is posted."""
        raise NotImplementedError

    def post(self, message: Message | None) -> None:
        self.inbox.put(message)

    def handle(self, message: Message) -> None:
        """Credit goes straight to the renderer. The rest keeps its order behind sheets that are still loading."""
        if self.is_closed.is_set():
            return
        if message["type"] == "credit":
            self.post(message)
        elif message["type"] in ("note", "control") and not message.get("seconds"):
            self.play_live(message)
        else:
            self._loader.submit(self._prepare, message)

    def play_live(self, message: Message) -> None:
        self.sound(message)
        self.post(message)

    def sound(self, message: Message) -> None:
        try:
            if message["type"] == "control":
                self.engine.send(message["track"], message["lane"], 0, message["value"])
            else:
                kind = NOTE if message["velocity"] else NOTE_OFF
                self.engine.send(message["track"], kind, message["key"], message["velocity"], message["seconds"])
        except SoundError as error:
            self.line.send({"type": "problem", "detail": str(error)})

    def close(self) -> None:
        self.is_closed.set()
        self._loader.shutdown(wait=False, cancel_futures=True)
        self.post(None)

    def obey(self, message: Message) -> None:
        if message["type"] == "start":
            self.epoch = message["epoch"]
            self.engine.seek(message["tick"], message["playing"], message["count"], message["pulse"])
            self.engine.set_loop(self.loop)
            self.meters = Meters(self.engine)
            message["done"].set()
        elif message["type"] == "loop":
            self.loop = message["range"]
            self.engine.set_loop(self.loop)

    def _prepare(self, message: Message) -> None:
        try:
            if message["type"] == "sheet":
                self._load(message)
            elif message["type"] == "note":
                return self.play_live(message)
            elif message["type"] == "plugin":
                self._work_plugin(message)
            elif message["type"] == "start":
                message["done"] = done = threading.Event()
                self.post(message)
                done.wait(5)
                return
            self.post(message)
        except Exception as error:
            if not isinstance(error, SoundError):
                log.exception("A playback failed")
            self._announced = False
            self.line.send({"type": "host", "state": "failed", "detail": str(error)})

    def _load(self, revision: Message) -> None:
        before = self.sheet.model_copy(update={"strips": {}}) if revision.get("whole") else self.sheet
        self.sheet = before.revised(revision)
        self.line.library.allowed.states.update(revision.get("trusted", ()))
        problems = [*self.engine.load(self.sheet), *revision["remarks"]]
        for problem in set(problems).difference(self.problems):
            self.line.send({"type": "problem", "detail": problem})
        self.problems = problems
        if not self._announced:
            self._announced = True
            self.line.send({"type": "host", "state": "ready"})

    def _work_plugin(self, message: Message) -> None:
        place, slots = (message["track"], message["device"]), self.engine.plugins
        if message["action"] == "reload":
            self.engine.load(self.sheet, afresh=[place])
        elif place in slots and place not in self._editing:
            self._editing.add(place)
            threading.Thread(target=self._edit, args=[place, slots[place], message["ticket"]], daemon=True).start()

    def _edit(self, place: tuple[int, int], slot: Slot, ticket: str) -> None:
        """The state is saved even if the listener has left by then."""
        try:
            if running := slot.running:
                saved = running.edit()
                file = File(hash=hashlib.sha256(saved["state"]).hexdigest(), name="")
                slot.plugin = slot.plugin.model_copy(update={"state": file})  # so that it is not loaded again
                names = (param["name"] for param in running.facts["params"])
                values = json.dumps(dict(zip(names, saved["values"], strict=True))).encode()
                self.line.upload("states", values + b"\n" + saved["state"], ticket=ticket)
        except SoundError as error:
            self.line.send({"type": "problem", "detail": str(error)})
        finally:
            self._editing.discard(place)

    def _watch(self) -> None:
        shown: list[Message] = []
        while not self.is_closed.wait(WATCH_SECONDS):
            if (slots := [_status(place, slot) for place, slot in self.engine.plugins.items()]) != shown:
                self.line.send({"type": "plugins", "slots": (shown := slots)})


def _status(place: tuple[int, int], slot: Slot) -> Message:
    if slot.running:
        slot.running.watch()
    state, detail = slot.trouble or ("ready", "")
    return {"place": place, "state": state, "detail": detail, "values": slot.running.values if slot.running else []}
