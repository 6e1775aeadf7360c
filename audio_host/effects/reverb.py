"""A reverb of sixteen channels: three diffusing stages, then a feedback delay network whose lines slowly waver.

Every delay is longer than a vector, so time runs in the lanes and the mixing matrices are plain sums of vectors.
"""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp import rings, sections
from audio_host.dsp.levels import blend, follow, ramp
from audio_host.dsp.rings import MIRROR
from audio_host.jit import QUANTUM, inline, kernel
from audio_host.lanes import WIDTH, Lanes, delayed, load, store
from audio_host.memory import Array, floats, view
from audio_host.params import CHANGED, RATE, Param, hertz, percent, places
from audio_host.processor import STEREO, Processor

PARAMS = (
    Param("decay", "s", 0.2, 20, 2, "log"),
    percent("size", 60),
    Param("predelay", "ms", 0, 200, 15),
    percent("density", 100),
    percent("damping", 55),
    hertz("low_cut", 160, 10, 2000),
    hertz("high_cut", 9000, 500),
    percent("width", 100),
    percent("mix", 25),
)
DECAY, ROOM, PREDELAY, DENSITY, DAMPING, LOW_CUT, HIGH_CUT, SPREAD, MIX, COUNT = places(PARAMS)

LINES, STAGES = 16, 3
LONGEST_LINE, LONGEST_STAGE, LONGEST_PREDELAY, WAVER = 0.15, 0.04, 0.21, 0.00025  # seconds
CROSSOVER = 4500  # Hz; damping shortens the decay above it

# Scattered by the golden ratio, so that no two delays share a period.
_scatter = (np.arange(1, 1 + (STAGES + 1) * LINES).reshape(-1, LINES) ** 2 * 0.6180339887) % 1
_shuffled = (np.arange(LINES) * np.array([[7], [5], [11]]) % LINES + _scatter[:STAGES]) / LINES
STAGE_SECONDS = _shuffled * np.array([[0.005], [0.014], [0.036]])
STAGE_SIGNS = np.where(_scatter[:STAGES] * 7 % 1 < 0.5, -1, 1).astype(np.float32)
LINE_SHARES = 0.3 ** (1 - (np.arange(LINES) * 7 % LINES + 0.8 * _scatter[STAGES]) / LINES)
WAVER_HERTZ = (0.25 + 0.6 * _scatter[0]).astype(np.float32)
LEFT_SIGNS, RIGHT_SIGNS = (
    np.array([1 - 2 * (bits >> line & 1) for line in range(LINES)], np.float32) for bits in (0x7888, 0x1D2E)
)

CLOCK, LAST_PREDELAY, LAST_MIX, LAST_WIDTH, LAST_LEVEL, LEVEL, COSINE, SINE, POLE = 0, 1, 2, 4, 6, 8, 9, 10, 11
# One float for each line:
DELAYS, WANTED, PHASES, LOW_GAINS, HIGH_GAINS, LOWS, POLE_POWERS, BUS = range(WIDTH, 9 * WIDTH, WIDTH)
TAIL = BUS + LINES * WIDTH
WET = TAIL + LINES * WIDTH
FILTERS = WET + STEREO
RINGS = FILTERS + 2 * sections.SIZE


@inline
def _line_length(values: Array, line: int) -> float:
    return (0.2 + 0.78 * values[ROOM] / 100) * LONGEST_LINE * LINE_SHARES[line] * values[RATE] + 2 * WIDTH


@kernel
def _tune(values: Array, own: Array) -> None:
    rate = values[RATE]
    sections.high_pass(own[FILTERS:], values[LOW_CUT], rate, values[LOW_CUT] > 10)
    sections.low_pass(own[FILTERS + sections.SIZE :], values[HIGH_CUT], rate, values[HIGH_CUT] < 20_000)
    own[COSINE], own[SINE] = math.cos(values[DENSITY] * math.pi / 400), math.sin(values[DENSITY] * math.pi / 400)
    own[POLE], kept = math.exp(-2 * math.pi * CROSSOVER / rate), 0.0
    for line in range(LINES):
        fall = -3 * _line_length(values, line) / rate / values[DECAY]
        own[LOW_GAINS + line], own[HIGH_GAINS + line] = 10**fall, 10 ** (fall / (1 - 0.009 * values[DAMPING]))
        own[POLE_POWERS + line] = own[POLE] ** (line + 1)
        kept += 10 ** (2 * fall) / LINES
    own[LEVEL] = math.sqrt((1 - kept) / LINES)  # as loud whatever the decay


@inline
def _mix_channels(own: Array, bus: int, cosine: float, sine: float) -> None:
    """Four rounds of rotations keep the energy. At 45 degrees each channel reaches all equally, as in Hadamard's matrix."""
    for step in (1, 4):
        for group in range(4):
            at, gap = bus + group * (4 // step) * WIDTH, step * WIDTH
            a, b, c, d = load(own, at), load(own, at + gap), load(own, at + 2 * gap), load(own, at + 3 * gap)
            a, b, c, d = a * cosine + b * sine, a * sine - b * cosine, c * cosine + d * sine, c * sine - d * cosine
            store(own, at, a * cosine + c * sine)
            store(own, at + gap, b * cosine + d * sine)
            store(own, at + 2 * gap, a * sine - c * cosine)
            store(own, at + 3 * gap, b * sine - d * cosine)


@inline
def _diffuse(own: Array, first: int, size: int, time: int, rate: float) -> None:
    for stage in range(STAGES):
        for line in range(LINES):
            ring = first + (stage * LINES + line) * (size + MIRROR)
            rings.write(own, ring, size, time, load(own, BUS + line * WIDTH))
            late = rings.read(own, ring, size, time - int(STAGE_SECONDS[stage, line] * rate))
            store(own, BUS + line * WIDTH, late * STAGE_SIGNS[stage, line])
        _mix_channels(own, BUS, own[COSINE], own[SINE])


@inline
def _damp(own: Array, line: int, x: Lanes) -> Lanes:
    """A one-pole low-pass, as a prefix sum, parts the lows from the highs, and each gets its own gain."""
    low = x * (1 - own[POLE])
    low += delayed(low, 1) * own[POLE_POWERS]
    low += delayed(low, 2) * own[POLE_POWERS + 1]
    low += delayed(low, 4) * own[POLE_POWERS + 3]
    low += delayed(low, 8) * own[POLE_POWERS + 7] + load(own, POLE_POWERS) * own[LOWS + line]
    own[LOWS + line] = lanes.lane(lanes.flushed(low), WIDTH - 1)
    return low * own[LOW_GAINS + line] + (x - low) * own[HIGH_GAINS + line]


@inline
def _circulate(own: Array, first: int, size: int, time: int) -> tuple[Lanes, Lanes]:
    for line in range(LINES):
        start = own[DELAYS + line] if own[DELAYS + line] else own[WANTED + line]
        own[DELAYS + line] = rings.toward(start, start + (own[WANTED + line] - start) * np.float32(0.125))
        late = rings.read_moving(own, first + line * (size + MIRROR), size, time, start, own[DELAYS + line])
        store(own, TAIL + line * WIDTH, _damp(own, line, late))
    _mix_channels(own, TAIL, np.float32(0.5**0.5), np.float32(0.5**0.5))
    left = right = lanes.spread(0)
    for line in range(LINES):
        x = lanes.flushed(load(own, BUS + line * WIDTH) + load(own, TAIL + (line + 5) % LINES * WIDTH))
        rings.write(own, first + line * (size + MIRROR), size, time, x)
        left, right = left + x * LEFT_SIGNS[line], right + x * RIGHT_SIGNS[line]
    return left, right


def process(params: int, state: int, audio: int, other: int) -> None:
    values, sound, clock = floats(params, COUNT), floats(audio, STEREO), view(state, 1, np.int32)
    rate = values[RATE]
    early, stage, line = (
        rings.ring_size(LONGEST_PREDELAY * rate),
        rings.ring_size(LONGEST_STAGE * rate),
        rings.ring_size(LONGEST_LINE * rate + QUANTUM),
    )
    stages = RINGS + 2 * (early + MIRROR)
    lines = stages + STAGES * LINES * (stage + MIRROR)
    own = floats(state, lines + LINES * (line + MIRROR))
    if values[CHANGED]:
        values[CHANGED] = 0
        _tune(values, own)
    for index in range(LINES):
        phase = own[PHASES + index] + WAVER_HERTZ[index] * QUANTUM / rate
        phase = own[PHASES + index] = phase - 2 * (phase > 1)
        own[WANTED + index] = _line_length(values, index) + WAVER * rate * 4 * phase * (1 - abs(phase))

    width, level = follow(own, LAST_WIDTH, values[SPREAD] / 100), follow(own, LAST_LEVEL, own[LEVEL])
    for frame in range(0, QUANTUM, WIDTH):
        time, wanted = clock[CLOCK] + frame, values[PREDELAY] / 1000 * rate + 3
        start = own[LAST_PREDELAY] if own[LAST_PREDELAY] else wanted
        own[LAST_PREDELAY] = rings.toward(start, wanted)
        for side in range(2):
            rings.write(own, RINGS + side * (early + MIRROR), early, time, load(sound, side * QUANTUM + frame))
            late = rings.read_moving(own, RINGS + side * (early + MIRROR), early, time, start, own[LAST_PREDELAY])
            for channel in range(side, LINES, 2):
                store(own, BUS + channel * WIDTH, late)
        _diffuse(own, stages, stage, time, rate)
        left, right = _circulate(own, lines, line, time)
        gain = ramp(level[0], level[1], frame) * 0.5
        middle, sides = (left + right) * gain, (left - right) * gain * ramp(width[0], width[1], frame)
        store(own, WET + frame, middle + sides)
        store(own, WET + QUANTUM + frame, middle - sides)
    for section in range(2):
        sections.run(own[FILTERS + section * sections.SIZE :], own[WET:])
    blend(sound, own[WET:], follow(own, LAST_MIX, values[MIX] / 100))
    clock[CLOCK] = clock[CLOCK] + QUANTUM & 2**24 - 1


def _size(rate: int) -> int:
    early, stage = rings.room_for(LONGEST_PREDELAY * rate), rings.room_for(LONGEST_STAGE * rate)
    return RINGS + 2 * early + STAGES * LINES * stage + LINES * rings.room_for(LONGEST_LINE * rate + QUANTUM)


EFFECT = Processor(
    "reverb", process, PARAMS, _size, memory=LONGEST_PREDELAY + LONGEST_LINE, about="on a bus, set mix to 100"
)
