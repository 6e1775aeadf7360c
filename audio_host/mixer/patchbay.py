"""Lays a sheet's strips out as a flat list of steps, with every path delayed to match the slowest."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np

from audio_host.effects import EFFECTS
from audio_host.errors import SoundError
from audio_host.memory import Array, address, zeros
from audio_host.mixer import routing, wiring
from audio_host.params import BPM, CHANGED, FIRST, RATE
from audio_host.plan import FADE, GLIDE, JUMP
from audio_host.plugins.rack import Place
from audio_host.plugins.running import Running
from audio_host.processor import STEREO, Processor
from audio_host.sheet import Curve, Insert, Params, Strip
from audio_host.synth.voicing import SYNTH


@dataclass
class Unit:
    """One processor's memory. It lives on from plan to plan, so that tails ring through an edit."""

    processor: Processor
    params: Array
    state: Array
    audio: Array
    wanted: list[float | Curve]

    @property
    def switches(self) -> list[float]:
        """The values that cannot glide."""
        return [
            v
            for p, v in zip(self.processor.params, self.wanted, strict=True)
            if p.scale == "steps" and isinstance(v, float)
        ]


@dataclass(frozen=True)
class Signal:
    address: int
    latency: int


@dataclass(frozen=True)
class Feed:
    """A path into a strip. One with a level is a send."""

    source: int
    signal: Signal
    level: Params | None = None


@dataclass
class Patchbay:
    rate: int
    earlier: Mapping[Hashable, Unit]
    live: bool
    plugins: Mapping[Place, Running]
    units: dict[Hashable, Unit] = field(default_factory=dict)
    steps: list[tuple[int, ...]] = field(default_factory=list)
    movers: list[tuple[float, ...]] = field(default_factory=list)
    curves: list[Array] = field(default_factory=list)
    pre: dict[int, Signal] = field(default_factory=dict)
    post: dict[int, Signal] = field(default_factory=dict)
    # What cannot change smoothly, by strip, and the movers that can fade that strip out meanwhile.
    shapes: dict[int, list[object]] = field(default_factory=lambda: defaultdict(list))
    mutes: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))

    def build(self, strips: routing.Strips, sources: Mapping[int, int], fed: Mapping[int, int], mixes: bool) -> Signal:
        """`sources` are the addresses of the strips' instruments. Those `fed` arrive ready for the fader, so late."""
        inputs: dict[int | None, list[Feed]] = defaultdict(list)
        heard = routing.audible(strips)
        for strip in routing.in_order(strips):
            if strip.id in fed:
                pre = Signal(address(self.unit((strip.id, "source"), wiring.TAKE).audio), fed[strip.id])
            else:
                pre = self._chain(strip, sources[strip.id], inputs[strip.id])
            self.pre[strip.id] = pre
            if not mixes:
                continue
            on = float(strip.id in heard)
            levels = {"on": on, "gain": strip.gain, "pan": strip.pan}
            fader = self.unit((strip.id, "fader"), wiring.FADER, levels, pre.latency, strip.id)
            self.step(fader, address(fader.audio), pre.address)
            self.post[strip.id] = Signal(address(fader.audio), pre.latency)
            if self.live:
                self.step(self.unit((strip.id, "meter"), wiring.METER), address(fader.audio))
            inputs[strip.output].append(Feed(strip.id, self.post[strip.id]))
            for send in strip.sends:
                signal = pre if send.pre_fader else self.post[strip.id]
                inputs[send.to].append(Feed(strip.id, signal, {"on": on, "gain": send.gain}))
        out = self._sum(None, address(self.unit("silence", wiring.TAKE, size=2 * STEREO).state), inputs[None], 0)
        self.step(self.unit("guard", wiring.GUARD), out.address)
        return out

    def synth(self, strip: Strip, channel: int) -> Array:
        """The array that a strip's voices read their parameters from."""
        unit = self.unit((strip.id, "synth"), SYNTH, strip.synth)
        self.shapes[strip.id].append(unit.switches)
        self.step(unit, channel)
        return unit.params

    def _chain(self, strip: Strip, source: int, feeds: Collection[Feed]) -> Signal:
        inserts = [insert for insert in strip.inserts if self.live or not insert.bypass]
        keys = [self.pre[insert.sidechain].latency for insert in inserts if insert.sidechain is not None]
        signal = self._sum(strip.id, source, feeds, max(keys, default=0))
        if instrument := self.plugins.get((strip.id, 0)):
            self._plugin((strip.id, 0), instrument, strip.synth or {}, signal, 0)
            signal = Signal(signal.address, instrument.latency)
            if (late := max(keys, default=0) - signal.latency) > 0:
                signal = Signal(self._delay((strip.id, "hosted"), signal.address, late, signal.address), max(keys))
        if self.live:  # rewiring fades the input too, so that a new delay line never starts with a jump
            self.step(
                self.unit((strip.id, "gate"), wiring.FADER, {"on": 1}, 0, strip.id), signal.address, signal.address
            )
        for insert in inserts:
            if not insert.plugin or (strip.id, insert.id) in self.plugins:
                signal = self._insert(strip.id, insert, signal)
        return signal

    def _sum(self, id: int | None, source: int, feeds: Collection[Feed], latency: int) -> Signal:
        latency = max([latency, *(feed.signal.latency for feed in feeds)])
        take = self.unit((id, "source"), wiring.TAKE)
        audio = address(take.audio)
        self.step(take, audio, source)
        if latency and id is not None:
            self.shapes[id].append(latency)
            if not feeds:
                self._delay((id, "own"), audio, latency, audio)
        for feed in sorted(feeds, key=lambda feed: feed.source):
            key = (feed.source, id, feed.level is None)
            late = latency - feed.signal.latency
            self.shapes[feed.source].append((key, feed.signal.address, late))
            unit = self.unit(key, wiring.SEND if feed.level else wiring.ADD, feed.level, latency, feed.source)
            self.step(unit, audio, self._delay(key, feed.signal.address, late) if late else feed.signal.address)
        return Signal(audio, latency)

    def _insert(self, id: int, insert: Insert, signal: Signal) -> Signal:
        key, plugin = (id, insert.id, insert.effect), self.plugins.get((id, insert.id))
        latency = plugin.latency if plugin else _effect(insert).latency(self.rate)
        dry = self._delay((*key, "dry"), signal.address, latency) if self.live else 0
        if plugin:
            self._plugin((id, insert.id), plugin, insert.params, signal, dry)
        else:
            unit, other = self.unit(key, _effect(insert), insert.params, signal.latency), signal.address
            self.shapes[id].append((key, insert.sidechain, unit.switches))
            if insert.sidechain is not None:
                side = self.pre[insert.sidechain]
                other = self._delay((*key, "key"), side.address, signal.latency - side.latency)
            self.step(unit, signal.address, other)
            if isinstance(unit.processor.process, int):
                self.step(self.unit("guard", wiring.GUARD), signal.address)
        if self.live:
            self.step(self.unit((*key, "blend"), wiring.BLEND, {"on": float(not insert.bypass)}), signal.address, dry)
        return Signal(signal.address, signal.latency + latency)

    def _plugin(self, place: Place, plugin: Running, given: Params, signal: Signal, dry: int) -> None:
        processor, values = plugin.wired(given)
        unit = self.unit((place, *values), processor, values, signal.latency)
        self.shapes[place[0]].append((place, plugin.address))
        self.steps.append((processor.address, address(unit.params), dry, signal.address, plugin.address))
        self.step(self.unit("guard", wiring.GUARD), signal.address)

    def _delay(self, key: Hashable, source: int, frames: int, target: int = 0) -> int:
        unit = self.unit((key, "delay", frames), wiring.DELAY, {"frames": frames}, size=wiring.delay_size(frames))
        self.step(unit, target or address(unit.audio), source)
        return target or address(unit.audio)

    def step(self, unit: Unit, audio: int, other: int = 0) -> None:
        self.steps.append((unit.processor.address, address(unit.params), address(unit.state), audio, other))

    def unit(
        self,
        key: Hashable,
        processor: Processor,
        given: Params | None = None,
        lag: int = 0,
        muted_with: int | None = None,
        size: int = 0,
    ) -> Unit:
        """The unit that had this key before, or a new one, with its parameters sent towards the given values."""
        values = [(given or {}).get(param.name, param.default) for param in processor.params]
        wanted = [
            v if isinstance(v, Curve) else float(p.limit(v)) for p, v in zip(processor.params, values, strict=True)
        ]
        if old := self.units.get(key) or self.earlier.get(key):
            unit = Unit(processor, old.params, old.state, old.audio, wanted)
        else:
            state = zeros(size or processor.state(self.rate))
            unit = Unit(processor, zeros(FIRST + len(wanted)), state, zeros(STEREO), wanted)
            unit.params[[CHANGED, RATE, BPM]] = 1, self.rate, 120
            starts = zip(processor.params, wanted, strict=True)
            unit.params[FIRST:] = [p.default if isinstance(v, Curve) else v for p, v in starts]
            if muted_with is not None and given and self.earlier:
                unit.params[wiring.ON] = 0  # it joins a running mix
        self.units[key] = unit
        for index, (param, value) in enumerate(zip(processor.params, wanted, strict=True), FIRST):
            manner = FADE if param.name == "on" else JUMP if param.scale == "steps" else GLIDE
            if isinstance(value, Curve):
                self.curves.append(points := _points(value, param.low, param.high))
                self.movers.append((address(unit.params), index, 0, manner, address(points), points.shape[1], 0, lag))
            elif (
                (manner == FADE and self.live)
                or unit.params[index] != np.float32(value)
                or (old and old.wanted != wanted)
            ):
                if manner == FADE and muted_with is not None:
                    self.mutes[muted_with].append(len(self.movers))
                self.movers.append((address(unit.params), index, value, manner, 0, 0, 0, 0))
        return unit


def _effect(insert: Insert) -> Processor:
    if insert.effect not in EFFECTS:
        raise SoundError(f'This host has no effect called "{insert.effect}".')
    return EFFECTS[insert.effect]


def _points(curve: Curve, low: float, high: float) -> Array:
    if not curve.ticks or len(curve.ticks) != len(curve.values) or (np.diff(curve.ticks) < 0).any():
        raise SoundError("An automation curve does not run forwards.")
    return np.array([curve.ticks, np.clip(curve.values, low, high)], np.float64)
