"""Turns each new sheet into a plan, reusing whatever did not change. It may run beside the thread that renders."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from audio_host import clips
from audio_host import plan as tables
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.memory import Array, address
from audio_host.mixer.patchbay import Patchbay, Signal
from audio_host.parts import Sounds, Timing, events_of
from audio_host.plan import Plan
from audio_host.plugins.rack import Place, Slot, Trouble, plugins_of
from audio_host.plugins.running import Running
from audio_host.sheet import Plugin, Sheet
from audio_host.voices.notes import EVENT
from audio_host.voices.pool import Pool

MAX_STRIPS = 520


@dataclass
class Prepared:
    """A plan, and everything that its addresses point into."""

    plan: Plan
    sheet: Sheet
    timing: Timing
    slots: dict[int, int]
    events: dict[int, Array]  # by strip, in the order of the plan's parts
    bay: Patchbay
    taps: list[Signal]
    sounds: list[Array]
    problems: dict[int, str]  # why some strips are silent
    plugins: dict[Place, Slot]


@dataclass(frozen=True)
class Taps:
    """What a render hands out, in this order: the mix, then strips before their faders, then strips after them."""

    mix: bool = True
    pre: Sequence[int] = ()
    post: Sequence[int] = ()


class Planner:
    def __init__(self, pool: Pool, library: Library, live: bool, transport: int) -> None:
        self.pool, self.live, self.rate, self.transport = pool, live, int(pool.rate), transport
        self.sounds = Sounds(library, self.rate)
        self.last: Prepared | None = None
        self._free = list(range(len(pool.channels)))

    def prepare(self, sheet: Sheet, taps: Taps, fed: Mapping[int, int], afresh: Collection[Place] = ()) -> Prepared:
        if len(sheet.strips) > len(self.pool.channels) or any(id != strip.id for id, strip in sheet.strips.items()):
            raise SoundError(f"A song has at most {len(self.pool.channels)} strips, each with an id of its own.")
        last = self.last
        timing = last.timing if last and last.sheet.clock == sheet.clock else Timing(sheet.clock, self.rate)
        kept = {id: slot for id, slot in last.slots.items() if id in sheet.strips} if last else {}
        # A freed slot goes to the back of the queue, so that its last voices die away unheard.
        free = self._free + [slot for id, slot in (last.slots.items() if last else ()) if id not in kept]
        slots = {id: kept[id] if id in kept else free.pop(0) for id in sheet.strips}

        loaded = {place: slot for place, slot in last.plugins.items() if place not in afresh} if last else {}
        plugins = {
            place: self._slot(plugin, loaded.get(place))
            for place, plugin in plugins_of(sheet, self.live).items()
            if place[0] not in fed
        }
        running = {place: slot.running for place, slot in plugins.items() if slot.running}
        bay = Patchbay(self.rate, last.bay.units if last else {}, self.live, running)
        own = {id: strip for id, strip in sheet.strips.items() if id not in fed}
        for id, strip in own.items():
            if strip.synth is not None and not strip.plugin:
                self.sounds.synths[id] = bay.synth(strip, address(self.pool.channels[slots[id] :]))
        sources = {id: address(self.pool.audio[slot]) for id, slot in slots.items()}
        out = bay.build(sheet.strips, sources, fed, taps.mix or bool(taps.post))
        sounds: list[Array] = []
        events, problems, rows = {}, {}, [np.array([], tables.CLIP)]
        for id, strip in own.items():
            try:
                events[id] = self._events(sheet, id, timing)
                if strip.clips:
                    found = clips.rows_of(strip.clips, slots[id], timing, self.sounds.library, self.rate)
                    rows, sounds = [*rows, found[0]], sounds + found[1]
                    bay.shapes[id].append(
                        found[0][["start", "frames", "gain", "fade_in", "fade_out"]].tolist()
                        + [(c.file, c.offset) for c in strip.clips]
                    )
            except SoundError as error:
                if not self.live:
                    raise
                events[id], problems[id] = np.zeros(0, EVENT), str(error)
        signals = [out] * taps.mix + [bay.pre[id] for id in taps.pre] + [bay.post.get(id, out) for id in taps.post]
        plan = Plan(
            np.array([(slots[id], address(part), len(part), 0) for id, part in events.items()], tables.PART),
            np.concatenate(rows, dtype=tables.CLIP),
            np.array(bay.movers, tables.MOVER),
            np.array(bay.steps, tables.STEP),
            _corners(timing, self.rate),
            np.array([address(unit.params) for unit in bay.units.values() if unit.processor.follows_tempo], np.int64),
            np.array([signal.address for signal in signals], np.int64),
            np.array([bay.pre[id].address for id in fed], np.int64),
        )
        self._free, self.last = (
            free,
            Prepared(plan, sheet, timing, slots, events, bay, signals, sounds, problems, plugins),
        )
        return self.last

    def _slot(self, plugin: Plugin, old: Slot | None) -> Slot:
        """One that failed stays so until the user reloads it."""
        if old and old.plugin.identity == plugin.identity and (old.running or old.trouble[0] == "failed"):  # type: ignore[index]
            return old
        library = self.sounds.library
        if isinstance(found := library.allowed.find(plugin), Trouble):
            return Slot(plugin, refusal=found)
        try:
            state = library.path(plugin.state).read_bytes() if plugin.state else b""
            return Slot(plugin, Running(found, state, self.rate, self.transport, self.live))
        except SoundError as error:
            return Slot(plugin, refusal=Trouble("failed", f"{plugin.name}: {error}"))

    def _events(self, sheet: Sheet, id: int, timing: Timing) -> Array:
        strip, last = sheet.strips[id], self.last
        if last and last.timing is timing and id not in last.problems and (old := last.sheet.strips.get(id)):
            same = (old.notes, old.controls, old.soundfont) == (strip.notes, strip.controls, strip.soundfont)
            if same and (old.synth is None, old.plugin) == (strip.synth is None, strip.plugin):
                return last.events[id]
        return events_of(strip, timing, self.sounds)


def _corners(timing: Timing, rate: int) -> Array:
    corners = np.zeros(len(timing.ticks) - 1, tables.CORNER)
    corners["frame"], corners["tick"] = timing.frames[:-1], timing.ticks[:-1]
    corners["ticks_per_frame"] = np.diff(timing.ticks) / np.diff(timing.frames)
    corners["bpm"] = corners["ticks_per_frame"] * rate * 60 / timing.clock.quarter
    return corners
