"""A bank's presets as flat regions, and its samples laid out so that the kernel never tests for an edge."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from audio_host.jit import QUANTUM
from audio_host.memory import Array, address, layout
from audio_host.soundfont import generators as gen
from audio_host.soundfont.file import SoundFont, Zone

DRUM_BANK = 128
MAX_STEP = 64  # source frames for each output frame
PADDING = QUANTUM * MAX_STEP + 8
MAX_REGIONS = 65_536
LOOP_WHILE_HELD = 3

MODULATOR = layout(source="i4", second="i4", target="i4", absolute="i4", amount="f4")
REGION = layout(
    wave="i8",  # address of the frame before the first; 0 until the sample is loaded
    tail="i8",  # the same without its loop, for a region that leaves the loop on release
    frames="i8",
    tail_frames="i8",
    loop_length="i8",  # the last so many frames repeat
    modulators="i8",
    modulator_count="i8",
    rate="f4",
    root="f4",  # the key at which the sample plays unchanged
    generators=("f4", gen.COUNT),
)


@dataclass(eq=False)
class Preset:
    """`ranges` holds each region's lowest and highest key, then velocity."""

    name: str
    ranges: Array
    regions: Array
    is_drums: bool = False


class Bank:
    """Shared by every engine in the process. Kernels read its arrays by address, so an engine holds on to it."""

    def __init__(self, file: SoundFont) -> None:
        self.file = file
        self._presets: dict[int, Preset] = {}
        self._modulators: dict[bytes, Array] = {}
        self._waves: dict[tuple[int, ...], tuple[Array, int, int]] = {}

    def preset(self, bank: int, program: int) -> Preset:
        """A sound that the bank lacks falls back to the same program in bank 0, or to the standard kit."""
        known = self.file.presets
        wanted = [(bank, program), (DRUM_BANK, 0) if bank == DRUM_BANK else (0, program), (0, 0), min(known)]
        found = next(key for key in wanted if key in known)
        if (index := known[found]) not in self._presets:
            self._presets.setdefault(index, self._build(index, found[0] == DRUM_BANK))
        return self._presets[index]

    def _build(self, index: int, is_drums: bool) -> Preset:
        ranges, regions = [], []
        instruments: dict[int, list[Zone]] = {}
        for outer in self.file.zones("phdr", index):
            if (number := outer.generators[gen.INSTRUMENT] & 0xFFFF) not in instruments:
                instruments[number] = self.file.zones("inst", number)
            for inner in instruments[number]:
                keys, velocities = (_overlap(outer, inner, kind) for kind in (gen.KEYS, gen.VELOCITIES))
                if keys[0] <= keys[1] and velocities[0] <= velocities[1]:
                    ranges.append(keys + velocities)
                    regions.append(self._region(outer, inner))
            if len(regions) > MAX_REGIONS:
                raise self.file.damaged(f"a preset has more than {MAX_REGIONS:,} zones")
        name = self.file.preset_name(index)
        return Preset(name, np.array(ranges, np.uint8).reshape(-1, 4), np.array(regions, REGION), is_drums)

    def _region(self, outer: Zone, inner: Zone) -> tuple[object, ...]:
        values = gen.DEFAULTS.tolist()
        for number, amount in inner.generators.items():
            if number < gen.COUNT:
                values[number] = amount
        for number, amount in outer.generators.items():
            if number < gen.COUNT and number not in gen.NOT_IN_PRESETS:
                values[number] += amount
        values[gen.ATTENUATION] *= gen.ATTENUATION_SCALE
        values[gen.SAMPLE] = sample = inner.generators[gen.SAMPLE] & 0xFFFF
        *_, rate, key, cents, _, _ = self.file.tables["shdr"][sample].tolist()
        root = (values[gen.ROOT_KEY] if values[gen.ROOT_KEY] >= 0 else key if key < 128 else 60) - cents / 100
        own = {key: (amount, 0) for key, amount in gen.DEFAULT_MODULATORS.items()} | inner.modulators
        table = modulator_table([*own.items(), *outer.modulators.items()])
        table = self._modulators.setdefault(table.tobytes(), table)
        return 0, 0, 0, 0, 0, address(table), len(table), rate or 44100, root, values

    def load(self, preset: Preset, keys: Array, velocities: Array) -> None:
        """Decode whatever samples these notes need."""
        played = np.zeros((129, 129), np.int32)
        played[keys.astype(int) + 1, velocities.astype(int) + 1] = 1
        sums = played.cumsum(0).cumsum(1)
        low, high, soft, loud = (preset.ranges.astype(int) + np.array([0, 1, 0, 1])).T
        needed = sums[high, loud] - sums[low, loud] - sums[high, soft] + sums[low, soft] > 0
        for index in np.flatnonzero(needed & (preset.regions["wave"] == 0)):
            region = preset.regions[index]
            values = region["generators"].astype(int).tolist()
            mode = values[gen.SAMPLE_MODE] & 3
            wave, region["frames"], region["loop_length"] = self._wave(values, mode % 2 == 1)
            if mode == LOOP_WHILE_HELD:
                tail, region["tail_frames"], _ = self._wave(values, False)
                region["tail"] = address(tail)
            region["wave"] = address(wave)  # last: an engine may be playing this preset now

    def _wave(self, values: list[int], loops: bool) -> tuple[Array, int, int]:
        moves = [
            values[fine] + 32768 * values[coarse]
            for fine, coarse in (
                (gen.END, gen.END_COARSE),
                (gen.LOOP_START, gen.LOOP_START_COARSE),
                (gen.LOOP_END, gen.LOOP_END_COARSE),
            )
        ]
        if (key := (values[gen.SAMPLE], loops, *moves)) not in self._waves:
            frames, first, last = self.file.sample(values[gen.SAMPLE])
            if not (0 <= first <= len(frames) and 0 <= last <= len(frames)):
                first, last = first if 0 <= first <= len(frames) else 0, len(frames)
            first, last = sorted(np.clip([first + moves[1], last + moves[2]], 0, len(frames)).tolist())
            if loops and last - first >= 2:
                frames, padding, length = frames[:last], np.resize(frames[first:last], PADDING), last - first
            else:
                frames, padding, length = frames[: max(0, len(frames) + moves[0])], np.zeros(PADDING, np.int16), 0
            wave = np.concatenate([np.zeros(1, np.int16), frames, padding])
            self._waves.setdefault(key, (wave, len(frames), length))
        return self._waves[key]


def _overlap(outer: Zone, inner: Zone, kind: int) -> tuple[int, int]:
    a, b = (zone.generators.get(kind, 127 << 8) for zone in (outer, inner))
    return max(a & 255, b & 255), min(a >> 8 & 255, b >> 8 & 255, 127)


def modulator_table(modulators: Iterable[tuple[tuple[int, int, int], tuple[int, int]]]) -> Array:
    """Leaves out those that do nothing, and those whose sources or target do not exist."""
    general = (gen.NO_SOURCE, gen.VELOCITY, gen.KEY, gen.KEY_PRESSURE, gen.PRESSURE, gen.WHEEL, gen.WHEEL_RANGE)
    return np.array(
        [
            (source, second, target, transform == 2, amount)
            for (source, second, target), (amount, transform) in modulators
            if amount and source & 255 and target < gen.COUNT and (source, second, target) != gen.SILENCED
            if all(each < 0x1000 and (each & gen.CONTROLLER or each & 255 in general) for each in (source, second))
        ],
        MODULATOR,
    )


@lru_cache(maxsize=8)
def open_bank(path: Path, name: str = "") -> Bank:
    return Bank(SoundFont(path, name))
