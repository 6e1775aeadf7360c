"""A reverb of sixteen channels: three diffusing stages, then a feedback delay network whose lines slowly waver.

Every feedback path is longer than a quantum, so time runs in the lanes and the mixing matrices are plain sums of vectors.
"""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp import rings, sections
from audio_host.dsp.levels import blend, follow, ramp
from audio_host.dsp.rings import MIRROR
from audio_host.jit import QUANTUM, inline, kernel
from audio_host.lanes import WIDTH, load, store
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
LONGEST_LINE, LONGEST_PREDELAY, WAVER = 0.15, 0.21, 0.00025  # seconds
CROSSOVER = 4500  # Hz; damping shortens the decay above it

# Scattered by the golden ratio, so that no two delays share a period.
_scatter = (np.arange(1, 1 + (STAGES + 1) * LINES).reshape(-1, LINES) ** 2 * 0.6180339887) % 1
_shuffled = (np.arange(LINES) * np.array([[7], [5], [11]]) % LINES + _scatter[:STAGES]) / LINES
STAGE_LENGTHS = np.array([0.005, 0.014, 0.036])
STAGE_SECONDS = _shuffled * STAGE_LENGTHS[:, None]
STAGE_SIGNS = np.where(_scatter[:STAGES] * 7 % 1 < 0.5, -1, 1).astype(np.float32)
LINE_SHARES = 0.3 ** (1 - (np.arange(LINES) * 7 % LINES + 0.8 * _scatter[STAGES]) / LINES)
WAVER_HERTZ = (0.25 + 0.6 * _scatter[0]).astype(np.float32)
LEFT_SIGNS, RIGHT_SIGNS = (
    np.array([1 - 2 * (bits >> line & 1) for line in range(LINES)], np.float32) for bits in (0x7888, 0x1D2E)
)

CLOCK, LAST_PREDELAY, LAST_MIX, LAST_WIDTH, LAST_LEVEL, LEVEL, COSINE, SINE, POLE = 0, 1, 2, 4, 6, 8, 9, 10, 11
# One float for each line:
DELAYS, PHASES, LOW_GAINS, HIGH_GAINS, LOWS, BUS = range(WIDTH, 7 * WIDTH, WIDTH)
TAIL = BUS + LINES * QUANTUM
TURNED = TAIL + LINES * QUANTUM
WET = TURNED + LINES * QUANTUM
FILTERS = WET + STEREO
RINGS = FILTERS + 2 * sections.SIZE


@inline
def _line_length(values: Array, line: int) -> float:
    return (0.2 + 0.78 * values[ROOM] / 100) * LONGEST_LINE * LINE_SHARES[line] * values[RATE] + QUANTUM


@kernel
def _tune(values: Array, own: Array) -> None:
    rate = values[RATE]
    sections.high_pass(own[FILTERS:], values[LOW_CUT], rate, values[LOW_CUT] > 10)
    sections.low_pass(own[FILTERS + sections.SIZE :], values[HIGH_CUT], rate, values[HIGH_CUT] < 20_000)
    angle = math.sqrt(values[DENSITY] / 100) * math.pi / 4
    own[COSINE], own[SINE] = math.cos(angle), math.sin(angle)
    own[POLE], kept = math.exp(-2 * math.pi * CROSSOVER / rate), 0.0
    for line in range(LINES):
        fall = -3 * _line_length(values, line) / rate / values[DECAY]
        own[LOW_GAINS + line], own[HIGH_GAINS + line] = 10**fall, 10 ** (fall / (1 - 0.009 * values[DAMPING]))
        kept += 10 ** (2 * fall) / LINES
    own[LEVEL] = math.sqrt((1 - kept) / LINES)  # as loud whatever the decay


@inline
def _mix_channels(own: Array, bus: int, cosine: float, sine: float) -> None:
    """Four rounds of rotations keep the energy. At 45 degrees each channel reaches all equally, as in Hadamard's matrix."""
    for gap, stride in ((QUANTUM, 4 * QUANTUM), (4 * QUANTUM, QUANTUM)):
        for place in range(4 * QUANTUM // WIDTH):
            at = bus + (place >> 2) * stride + (place & 3) * WIDTH
            a, b, c, d = load(own, at), load(own, at + gap), load(own, at + 2 * gap), load(own, at + 3 * gap)
            a, b, c, d = a * cosine + b * sine, a * sine - b * cosine, c * cosine + d * sine, c * sine - d * cosine
            store(own, at, a * cosine + c * sine)
            store(own, at + gap, b * cosine + d * sine)
            store(own, at + 2 * gap, a * sine - c * cosine)
            store(own, at + 3 * gap, b * sine - d * cosine)


@inline
def _diffuse(own: Array, ring: int, time: int, rate: float) -> int:
    """Returns where its rings end."""
    for stage in range(STAGES):
        size = rings.ring_size(STAGE_LENGTHS[stage] * rate + QUANTUM)
        for line in range(LINES):
            at, late = BUS + line * QUANTUM, int(STAGE_SECONDS[stage, line] * rate)
            for frame in range(0, QUANTUM, WIDTH):
                rings.write(own, ring, size, time + frame, load(own, at + frame))
            for frame in range(0, QUANTUM, WIDTH):
                store(own, at + frame, rings.read(own, ring, size, time + frame - late) * STAGE_SIGNS[stage, line])
            ring += size + MIRROR
        _mix_channels(own, BUS, own[COSINE], own[SINE])
    return ring


@inline
def _damp(own: Array) -> None:
    """A one-pole low-pass parts the lows from the highs, and each gets its own gain. Here the lines run in the lanes."""
    low, pole = load(own, LOWS), own[POLE]
    for frame in range(0, QUANTUM, WIDTH):
        lanes.transpose(own, TAIL + frame, QUANTUM, own, TURNED + frame * LINES, LINES)
    for at in range(TURNED, TURNED + QUANTUM * LINES, LINES):
        low = low * pole + load(own, at) * (1 - pole)
        store(own, at, low * load(own, LOW_GAINS) + (load(own, at) - low) * load(own, HIGH_GAINS))
    for frame in range(0, QUANTUM, WIDTH):
        lanes.transpose(own, TURNED + frame * LINES, LINES, own, TAIL + frame, QUANTUM)
    store(own, LOWS, lanes.flushed(low))


@inline
def _circulate(values: Array, own: Array, first: int, time: int) -> None:
    """Leaves in BUS what enters each line."""
    rate = values[RATE]
    size = rings.ring_size(LONGEST_LINE * rate + 2 * QUANTUM)
    for line in range(LINES):
        phase = own[PHASES + line] + WAVER_HERTZ[line] * QUANTUM / rate
        phase = own[PHASES + line] = phase - 2 * (phase > 1)
        wanted = _line_length(values, line) + WAVER * rate * 4 * phase * (1 - abs(phase))
        start = own[DELAYS + line] if own[DELAYS + line] else wanted
        step = rings.toward(start, start + (wanted - start) * WIDTH / QUANTUM) - start
        for frame in range(0, QUANTUM, WIDTH):
            late = rings.read_moving(own, first + line * (size + MIRROR), size, time + frame, start, start + step)
            store(own, TAIL + line * QUANTUM + frame, late)
            start += step
        own[DELAYS + line] = start
    _damp(own)
    _mix_channels(own, TAIL, np.float32(0.5**0.5), np.float32(0.5**0.5))
    for line in range(LINES):
        for frame in range(0, QUANTUM, WIDTH):
            at = BUS + line * QUANTUM + frame
            store(own, at, lanes.flushed(load(own, at) + load(own, TAIL + (line + 5) % LINES * QUANTUM + frame)))
            rings.write(own, first + line * (size + MIRROR), size, time + frame, load(own, at))


def process(params: int, state: int, audio: int, other: int) -> None:
    values, own, sound, clock = (
        floats(params, COUNT),
        floats(state, 2**24),
        floats(audio, STEREO),
        view(state, 1, np.int32),
    )
    rate, time = values[RATE], clock[CLOCK]
    if values[CHANGED]:
        values[CHANGED] = 0
        _tune(values, own)
    size, wanted = rings.ring_size(LONGEST_PREDELAY * rate), values[PREDELAY] / 1000 * rate + 3
    for frame in range(0, QUANTUM, WIDTH):
        start = own[LAST_PREDELAY] if own[LAST_PREDELAY] else wanted
        own[LAST_PREDELAY] = rings.toward(start, wanted)
        for side in range(2):
            ring = RINGS + side * (size + MIRROR)
            rings.write(own, ring, size, time + frame, load(sound, side * QUANTUM + frame))
            late = rings.read_moving(own, ring, size, time + frame, start, own[LAST_PREDELAY])
            for line in range(side, LINES, 2):
                store(own, BUS + line * QUANTUM + frame, late)
    _circulate(values, own, _diffuse(own, RINGS + 2 * (size + MIRROR), time, rate), time)

    width, level = follow(own, LAST_WIDTH, values[SPREAD] / 100), follow(own, LAST_LEVEL, own[LEVEL])
    for frame in range(0, QUANTUM, WIDTH):
        left = right = lanes.spread(0)
        for line in range(LINES):
            x = load(own, BUS + line * QUANTUM + frame)
            left, right = left + x * LEFT_SIGNS[line], right + x * RIGHT_SIGNS[line]
        gain = ramp(level[0], level[1], frame) * 0.5
        middle, sides = (left + right) * gain, (left - right) * gain * ramp(width[0], width[1], frame)
        store(own, WET + frame, middle + sides)
        store(own, WET + QUANTUM + frame, middle - sides)
    for section in range(2):
        sections.run(own[FILTERS + section * sections.SIZE :], own[WET:])
    blend(sound, own[WET:], follow(own, LAST_MIX, values[MIX] / 100))
    clock[CLOCK] = time + QUANTUM & 2**24 - 1


def _size(rate: int) -> int:
    delays = [*(STAGE_LENGTHS * rate + QUANTUM), LONGEST_LINE * rate + 2 * QUANTUM]
    return RINGS + 2 * rings.room_for(LONGEST_PREDELAY * rate) + LINES * sum(map(rings.room_for, delays))


EFFECT = Processor(
    "reverb", process, PARAMS, _size, memory=LONGEST_PREDELAY + LONGEST_LINE, about="on a bus, set mix to 100"
)
