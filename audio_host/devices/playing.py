"""A playback on a sound card. Its engine runs without Python's lock, and returns only when something changes."""

import threading
import time
from contextlib import ExitStack, closing

import psutil

from audio_host.devices import ports
from audio_host.devices.cards import Card
from audio_host.devices.ring import Ring, callback
from audio_host.devices.settings import Settings
from audio_host.devices.takes import Take
from audio_host.errors import SoundError
from audio_host.playback import Line, Message, Playback
from audio_host.priority import raise_priority

REPORT_SECONDS, GONE_SECONDS = 0.04, 3


class OnCard(Playback):
    def __init__(self, line: Line, settings: Settings) -> None:
        self.settings, self.ring = settings, Ring(settings.rate, settings.buffer)
        self.armed: int | None = None
        self.take: Take | None = None
        self.measured = 0  # the frame up to which loudness is
        super().__init__(line, settings.rate)

    def post(self, message: Message | None) -> None:
        super().post(message)
        self.ring.hurry()

    def play_live(self, message: Message) -> None:
        """At once, even while a sheet loads."""
        self.sound(message)

    def _from_port(self, command: Message) -> None:
        if self.armed is not None:
            self.sound(command | {"track": self.armed})
            self.line.send({"type": "midi", "command": command, "tick": self._heard(0)})

    def _heard(self, seconds: float) -> float:
        """The tick that the loudspeakers play after some time."""
        waiting = self.ring.written - self.ring.read + self.card.latencies[1]
        return self.engine.tick_after(round(seconds * self.engine.rate) - waiting)

    def run(self) -> None:
        callback()  # compiled before the priority rises
        with ExitStack() as stack:
            try:
                raise_priority(is_inherited=True)  # by the driver's thread
                self.card = stack.enter_context(closing(Card(self.settings, self.ring)))
                raise_priority()
                if self.settings.midi:
                    stack.enter_context(ports.listen(self.settings.midi, self._from_port))
            except SoundError as error:
                return self.line.send({"type": "unplugged", "detail": str(error)})
            stack.callback(self._end_take)
            threading.Thread(target=self._report, args=[threading.get_native_id()], name="meters", daemon=True).start()
            while not self.is_closed.is_set():
                self.ring.flow()
                if not self.inbox.empty() or self.engine.is_changing or self.is_closed.is_set():
                    self.ring.hurry()
                self.engine.fill(self.ring.taps, self.ring.paces)
                while not self.inbox.empty() and (message := self.inbox.get()):
                    self.obey(message)

    def obey(self, message: Message) -> None:
        if message["type"] == "arm":
            self.armed = message["track"]
        elif message["type"] == "start":
            self.ring.fade_out()
            self._end_take()
        super().obey(message)
        if message["type"] == "start":
            self.measured = self.ring.written
            if message["take"] and self.settings.input:
                late = sum(self.card.latencies) + round(self.settings.late_ms / 1000 * self.settings.rate)
                first = self.ring.written + self.engine.frames_to_start + late
                self.take = Take(self.line, message["take"], self.ring, first)

    def _end_take(self) -> None:
        if self.take:
            self.take.ended.set()
        self.take = None

    def _report(self, thread: int) -> None:
        process, load, since = psutil.Process(), 0.0, (time.monotonic(), 0.0)
        moved = (time.monotonic(), -1)
        while not self.is_closed.wait(REPORT_SECONDS):
            now, pace = time.monotonic(), self.ring.pace
            if (read := self.ring.read) != moved[1]:
                moved = (now, read)
            elif now - moved[0] > GONE_SECONDS:
                self.line.send({"type": "unplugged", "detail": "The sound card has stopped. Is it still plugged in?"})
                return self.close()
            if now - since[0] > 1:
                used = sum(each.user_time + each.system_time for each in process.threads() if each.id == thread)
                load, since = (used - since[1]) / (now - since[0]), (now, used)
            start, self.measured = self.measured, self.ring.written
            if self.measured > start:
                self.meters.loudness.add(self.ring.quanta(1, start, self.measured))
            health = {"load": load, "underruns": int(pace["underruns"]), "dropouts": int(pace["dropouts"])}
            place = {"epoch": self.epoch, "ticks": (self._heard(0), self._heard(REPORT_SECONDS))}
            self.line.send({"type": "played", "levels": self.meters.read(), "health": health, **place})
