"""A playback that a browser hears. It renders as far ahead as the listener's credit allows."""

from audio_host.commands import MAX_WINDOW
from audio_host.engine import interleaved
from audio_host.jit import QUANTUM
from audio_host.playback import Message, Playback

LONGEST_BLOCK = 6144  # frames; a listener with a long queue gives credit seldom, and so costs few messages
METER_FRAMES = 2048
SILENT = 1e-5
IDLE_SECONDS = 1.0  # of silence while stopped, after which nothing is sent


class Streamed(Playback):
    credit = ringing = unmetered = 0

    def run(self) -> None:
        while True:
            has_work = self.credit >= QUANTUM and (self.engine.playing or self.ringing > 0)
            if has_work and self.inbox.empty():
                self._render()
            elif (message := self.inbox.get()) is None:
                return
            else:
                self.obey(message)

    def obey(self, message: Message) -> None:
        if message["type"] == "start":
            self.credit, self.ringing = message["credit"], 0
        elif message["type"] == "credit" and message["epoch"] == self.epoch:
            self.credit = min(self.credit + message["frames"], MAX_WINDOW)
        elif message["type"] in ("note", "control", "plugin"):
            self.engine.settle()
            self.ringing = round(IDLE_SECONDS * self.engine.rate)
        elif message["type"] == "sheet" and self.ringing <= 0:
            self.engine.settle()
        super().obey(message)

    def _render(self) -> None:
        engine, tick = self.engine, self.engine.tick
        frames = min(self.credit, LONGEST_BLOCK) // QUANTUM * QUANTUM
        audio, master = engine.run(frames // QUANTUM)
        self.meters.loudness.add(master)
        is_sounding = engine.voices or engine.peaks[0] > SILENT
        self.ringing = round(IDLE_SECONDS * engine.rate) if is_sounding else self.ringing - frames
        self.credit -= frames
        is_last = not engine.playing and self.ringing <= 0
        self.unmetered = 0 if self.unmetered + frames >= METER_FRAMES else self.unmetered + frames
        levels = None if self.unmetered else self.meters.read()
        block = {"epoch": self.epoch, "ticks": (tick, engine.tick), "last": is_last, "levels": levels}
        self.line.send({"type": "audio", "audio": interleaved(audio).tobytes(), **block})
