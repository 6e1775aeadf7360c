"""One playback or render: a transport over a plan that can be swapped while it runs."""

import threading
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from audio_host import graph, parts, sequencer
from audio_host.errors import SoundError
from audio_host.jit import QUANTUM
from audio_host.lanes import WIDTH
from audio_host.library import Library
from audio_host.memory import Array, address, empty, zeros
from audio_host.params import CHANGED
from audio_host.plan import PACE, TRANSPORT
from audio_host.planner import MAX_STRIPS, Planner, Prepared, Taps
from audio_host.plugins.rack import Place, Slot
from audio_host.sequencer import LIVE, LIVE_RING
from audio_host.sheet import METRONOME, STRONG_CLICK, Sheet
from audio_host.voices import notes
from audio_host.voices.pool import NEVER, new_pool

RATES = (8000, 192_000)
SHUT = -0.5  # past silence, so that a strip stays silent for the first quanta of its new plan
NO_EVENTS = np.zeros(0, notes.EVENT)


class Engine:
    """One thread renders and moves the transport. Another may call `load` and `send`.

    A `live` engine has meters, and takes edits without a click. `fed` gives the latency of strips whose sound, up to
    the fader, is handed to `run`.
    """

    def __init__(
        self,
        sheet: Sheet,
        rate: int = 48_000,
        library: Library | None = None,
        live: bool = False,
        taps: Taps | None = None,
        fed: Mapping[int, int] | None = None,
    ) -> None:
        if not RATES[0] <= rate <= RATES[1]:
            raise SoundError(f"The sample rate must be between {RATES[0]} and {RATES[1]} Hz.")
        self.rate, self._taps, self._fed = rate, taps or Taps(), fed or {}
        self.pool = new_pool(rate, MAX_STRIPS if live else max(1, len(sheet.strips)))
        self._transports, self._live = zeros(1, TRANSPORT), zeros(LIVE_RING, LIVE)
        self._transport = self._transports[0]
        self._planner = Planner(self.pool, library or Library(), live, address(self._transports))
        self._paces, self._click = zeros(1, PACE), zeros(1, LIVE)
        self.current = self._next = self._planner.prepare(sheet, self._taps, self._fed)
        self._sending = threading.Lock()
        self._loop: tuple[int, int] | None = None
        self.seek(0, playing=not live)

    @property
    def playing(self) -> bool:
        return bool(self._transport["playing"])

    @property
    def position(self) -> int:
        """The song frame that the next quantum starts on."""
        return int(self._transport["position"])

    @property
    def tick(self) -> float:
        """The place in the song of the audio that comes out next."""
        return self.tick_after(0)

    def tick_after(self, frames: int) -> float:
        """The same, some frames later or earlier. During a count-in it lies before the start."""
        transport, timing = self._transport, self.current.timing
        frame = self.position + (frames - self.frames_to_start) * self.playing
        start, end = transport["loop_start"], transport["loop_end"]
        if (
            frame < start <= self.position < end
            and transport["clock"] - transport["begins"] > self.position - transport["entered"] + QUANTUM
        ):
            frame += end - start  # from before the loop went round
        return timing.tick_at(frame) + min(frame, 0) * float(self.current.plan.corners[0]["ticks_per_frame"])

    @property
    def frames_to_start(self) -> int:
        """Until the audio of `position` comes out."""
        return self.latency + max(0, int(self._transport["begins"] - self._transport["clock"]))

    @property
    def plugins(self) -> dict[Place, Slot]:
        return self._next.plugins

    @property
    def is_changing(self) -> bool:
        return self._next is not self.current

    @property
    def latency(self) -> int:
        return self.current.taps[0].latency

    @property
    def voices(self) -> int:
        return int(self.pool.used[0])

    @property
    def end(self) -> int:
        """The frame by which every key is up and every clip is over."""
        ends = [events["frame"] + events["length"] for events in self.current.events.values()]
        return int(
            np.concatenate([[0], *ends, self.current.plan.clips["start"] + self.current.plan.clips["frames"]]).max()
        )

    def load(self, sheet: Sheet, afresh: Collection[Place] = ()) -> list[str]:
        """Prepare a new version of the song, which takes over between two quanta. Says why any strips are silent."""
        self._next = self._planner.prepare(sheet, self._taps, self._fed, afresh)
        return list(dict.fromkeys(self._next.problems.values()))

    def seek(self, tick: float, playing: bool, count: int = 0, pulse: float = 0) -> None:
        """Start afresh from a place, with nothing left ringing, after a `count` of clicks `pulse` seconds apart."""
        self.current, self._fading = self._next, (set[int](), 0)
        self._spare = np.zeros((0, 2), np.float32)
        pool, transport = self.pool, self._transport
        pool.rows[: self.voices // 16 + 1] = pool.used[0] = 0
        for slot in {*self.current.slots.values(), *np.flatnonzero(pool.channels["voices"]).tolist()}:
            pool.audio[slot] = pool.channels[slot : slot + 1].view(np.uint8)[:] = 0
        for unit in self.current.bay.units.values():
            unit.state[:], unit.params[CHANGED] = 0, 1
        self._unmute(self.current)
        transport["clock"], transport["playing"], transport["fresh"] = 0, playing, True
        transport["position"] = transport["entered"] = self.current.timing.frames_at(tick)
        self.set_loop(self._loop)
        self._link(self.current)
        transport["beats"] = count = count * (playing and METRONOME in self.current.slots)
        transport["begins"], transport["pulse"] = -(-count * pulse * self.rate // QUANTUM) * QUANTUM, pulse * self.rate
        if count:
            self._click[0] = self._live_event(METRONOME, notes.NOTE, *STRONG_CLICK, 0.03)
            transport["click"] = address(self._click)
        for index in range(len(self.current.events)):
            self._chase(index, NO_EVENTS)

    def _link(self, prepared: Prepared) -> None:
        self.pool.links[:] = 0
        for (id, insert), slot in prepared.plugins.items():
            if slot.running and not insert:
                self.pool.links[prepared.slots[id]] = slot.running.address

    def settle(self) -> None:
        """Take up a waiting plan now if nothing sounds, as no fade is needed then."""
        if self._next is not self.current and not self.voices and not self.playing:
            self._swap(self._next)
            self._transport["fresh"] = True

    def set_loop(self, ticks: tuple[int, int] | None) -> None:
        self._loop = ticks
        start, end = self.current.timing.frames_at(ticks or (0, 0))
        self._transport["loop_start"], self._transport["loop_end"] = (start, end) if end - start >= QUANTUM else (0, 0)

    def send(self, strip_id: int, kind: int, key: int, value: int, seconds: float | None = None) -> None:
        """Play a live event in the next quantum: a note, until its NOTE_OFF or for some seconds, or a controller."""
        with self._sending:
            if strip_id in self._next.events and self._transport["written"] - self._transport["read"] < LIVE_RING:
                self._live[self._transport["written"] % LIVE_RING] = self._live_event(
                    strip_id, kind, key, value, seconds
                )
                self._transport["written"] += 1

    def _live_event(self, strip_id: int, kind: int, key: int, value: int, seconds: float | None) -> tuple[object, ...]:
        prepared, sound = self._next, 0
        if kind >= 0:
            parts.check_controls(np.array([kind]), np.array([value]))
        else:
            parts.check_notes(keys := np.array([key]), velocities := np.array([value if kind == notes.NOTE else 1]))
        if kind == notes.NOTE:
            strip = prepared.sheet.strips[strip_id]
            sound = self._planner.sounds.ready(strip, strip.patch, keys, velocities)
        length = NEVER if seconds is None else round(seconds * self.rate)
        return prepared.slots[strip_id], (0, length, sound, -1 - key, value, kind, key)

    def render(self, frames: int) -> Array:
        """The next frames of the first tap, as [frame, side]."""
        quanta = -((len(self._spare) - frames) // QUANTUM)
        audio = np.concatenate([self._spare, interleaved(self.run(quanta)[0])]) if quanta > 0 else self._spare
        self._spare = audio[frames:]
        return audio[:frames]

    def run(self, quanta: int, feeds: Sequence[Array | None] = ()) -> Array:
        """The next quanta of every tap, as [tap, quantum, side, frame]. Their `peaks` are then known too."""
        given = [feed for feed in feeds if feed is not None]
        if len(feeds) != len(self._fed) or any(
            f.shape != (quanta, 2, QUANTUM) or f.strides != (8 * QUANTUM, 4 * QUANTUM, 4) for f in given
        ):
            raise ValueError("Each fed strip needs as many quanta as are asked for.")
        taps = empty((len(self.current.taps), quanta, 2, QUANTUM))
        self._paces["written"], self._paces["until"], self._paces["ahead"] = 0, quanta, NEVER
        self.fill(taps, self._paces, feeds)
        for slot in () if self._planner.live else self.plugins.values():
            slot.check()
        return taps

    def fill(self, taps: Array, paces: Array, feeds: Sequence[Array | None] = ()) -> None:
        """Write into a ring for as long as its pace says."""
        if (following := self._next) is not self.current and self._has_faded(following):
            self._swap(following)
        peaks = np.zeros((len(taps), WIDTH), np.float32)
        addresses = np.array([0 if feed is None else address(feed) for feed in feeds], np.int64)
        graph.run(self.current.plan, self.pool, self._transports, paces, self._live, addresses, taps, peaks)
        self.peaks = peaks.max(1)

    def _has_faded(self, following: Prepared) -> bool:
        """A strip whose wiring changes is faded out first, and its new plan fades it in again."""
        bay, clock = self.current.bay, int(self._transport["clock"])
        rewired = {id for id, shape in bay.shapes.items() if following.bay.shapes.get(id) != shape}
        if not rewired <= self._fading[0]:
            self.current.plan.movers["target"][[mover for id in rewired for mover in bay.mutes[id]]] = SHUT
            self._fading = (
                rewired,
                clock + round((1 - SHUT) * graph.FADE_SECONDS * self.rate) + QUANTUM + self.latency,
            )
        return clock >= self._fading[1]

    @staticmethod
    def _unmute(prepared: Prepared) -> None:
        prepared.plan.movers["target"] = [mover[2] for mover in prepared.bay.movers]

    def _swap(self, new: Prepared) -> None:
        old, before = self.current, self.position
        self.current, self._fading = new, (set(), 0)
        self._link(new)
        if new.timing is not old.timing:
            self._transport["position"] = self._transport["entered"] = new.timing.frames_at(old.timing.tick_at(before))
            self.set_loop(self._loop)
        for id in old.slots.keys() - new.slots.keys():
            sequencer.hush(self.pool, old.slots[id])
        cursors = dict(zip(old.events, old.plan.parts["cursor"].tolist(), strict=True))
        for index, (id, events) in enumerate(new.events.items()):
            if old.events.get(id) is events:
                new.plan.parts["cursor"][index] = cursors[id]
            else:
                if old.slots.get(id) != new.slots[id]:
                    self.pool.audio[new.slots[id]] = 0
                self._chase(index, parts.sounding(old.events.get(id, NO_EVENTS), before))

    def _chase(self, index: int, known: Array) -> None:
        """While stopped, only controllers are chased: every note counts as one that has been heard."""
        if not self.playing or self._transport["clock"] < self._transport["begins"]:
            known = parts.sounding(list(self.current.events.values())[index], self.position)
        now = int(self._transport["clock"])
        sequencer.chase(self.pool, self.current.plan.parts, index, self.position, now, known, self.playing)


def interleaved(quanta: Array) -> Array:
    """[quantum, side, frame] as [frame, side]."""
    audio = np.empty((len(quanta), QUANTUM, 2), np.float32)
    audio[..., 0], audio[..., 1] = quanta[:, 0], quanta[:, 1]
    return audio.reshape(-1, 2)
