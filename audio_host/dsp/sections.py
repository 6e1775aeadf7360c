"""A stereo state-variable filter section, with any mix of its high-, band- and low-pass outputs.

It vectorises over time: the recursion s' = A s + B x is a prefix sum, taken in four doubling steps.
"""

import math

from audio_host import lanes
from audio_host.dsp.levels import ramp
from audio_host.jit import QUANTUM, inline, kernel
from audio_host.lanes import WIDTH, Lanes, delayed, load, store
from audio_host.memory import Array

# A section's floats: each lane's power of A, then A to the 1, 2, 4, 8 and 16, and so on.
POWERS, DOUBLINGS, INPUT, OUTPUT, CHANGE, IS_MOVING, IS_SET, STATES, SIZE = 0, 64, 84, 86, 89, 92, 93, 96, 112
BUTTERWORTH = math.sqrt(2)


@inline
def warp(hertz: float, rate: float) -> float:
    return math.tan(math.pi * min(hertz / rate, 0.49))


@kernel
def tune(section: Array, warped: float, damping: float, high: float, band: float, low: float) -> None:
    """The response becomes (high s^2 + band s + low) / (s^2 + damping s + 1)."""
    a1 = 1 / (1 + warped * (warped + damping))
    a2, a3 = a1 * warped, a1 * warped * warped
    power = (1.0, 0.0, 0.0, 1.0)
    doubling = 0
    for lane in range(WIDTH):
        for entry in range(4):
            section[POWERS + entry * WIDTH + lane] = power[entry]
            if lane == 1 << doubling:
                section[DOUBLINGS + 4 * doubling + entry] = power[entry]
        doubling += lane == 1 << doubling
        a, b, c, d = power
        power = (
            (2 * a1 - 1) * a - 2 * a2 * c,
            (2 * a1 - 1) * b - 2 * a2 * d,
            2 * a2 * a + (1 - 2 * a3) * c,
            2 * a2 * b + (1 - 2 * a3) * d,
        )
    for entry in range(4):
        section[DOUBLINGS + 16 + entry] = power[entry]
    section[INPUT], section[INPUT + 1] = 2 * a2, 2 * a3
    band, low = band - high * damping, low - high
    output = (
        band * a1 + low * a2,
        low * (1 - a3) - band * a2,
        high - 1 + band * a2 + low * a3,
    )  # besides the input itself
    for index in range(3):
        section[CHANGE + index] = output[index] - section[OUTPUT + index]
        section[OUTPUT + index] = output[index]
    section[IS_MOVING], section[IS_SET] = section[IS_SET], 1


@inline
def low_pass(section: Array, hertz: float, rate: float, is_on: bool) -> None:
    passed = 0.0 if is_on else 1.0
    tune(section, warp(hertz, rate), BUTTERWORTH, passed, passed * BUTTERWORTH, 1.0)


@inline
def high_pass(section: Array, hertz: float, rate: float, is_on: bool) -> None:
    passed = 0.0 if is_on else 1.0
    tune(section, warp(hertz, rate), BUTTERWORTH, 1.0, passed * BUTTERWORTH, passed)


Pair = tuple[Lanes, Lanes]  # both states, for sixteen frames
Pairs = tuple[Pair, Pair, Pair, Pair]


@inline
def _advance(section: Array, at: int, pair: Pair, by: Pair) -> Pair:
    """Add a power of A times `by`."""
    return pair[0] + section[at] * by[0] + section[at + 1] * by[1], pair[1] + section[at + 2] * by[0] + section[
        at + 3
    ] * by[1]


@inline
def _input(section: Array, x: Lanes) -> Pair:
    return x * section[INPUT], x * section[INPUT + 1]


@inline
def _late(x: Lanes, doubling: int) -> Lanes:
    return (
        delayed(x, 1)
        if doubling == 0
        else delayed(x, 2)
        if doubling == 1
        else delayed(x, 4)
        if doubling == 2
        else delayed(x, 8)
    )


@inline
def _double(section: Array, doubling: int, pairs: Pairs) -> Pairs:
    """A step of the sum for a whole quantum at once, so that the processor has four chains to work on."""
    a, b, c, d = pairs
    at = DOUBLINGS + 4 * doubling
    return (
        _advance(section, at, a, (_late(a[0], doubling), _late(a[1], doubling))),
        _advance(section, at, b, (_late(b[0], doubling), _late(b[1], doubling))),
        _advance(section, at, c, (_late(c[0], doubling), _late(c[1], doubling))),
        _advance(section, at, d, (_late(d[0], doubling), _late(d[1], doubling))),
    )


@inline
def _from_rest(section: Array, audio: Array, at: int) -> Pairs:
    """The states before each frame, had each sixteen frames begun at rest."""
    pairs = (
        _input(section, delayed(load(audio, at), 1)),
        _input(section, delayed(load(audio, at + WIDTH), 1)),
        _input(section, delayed(load(audio, at + 2 * WIDTH), 1)),
        _input(section, delayed(load(audio, at + 3 * WIDTH), 1)),
    )
    return _double(section, 3, _double(section, 2, _double(section, 1, _double(section, 0, pairs))))


@inline
def _finish(section: Array, audio: Array, side: int, frame: int, pair: Pair, carried: Pair) -> Pair:
    """Write sixteen frames, given the states before them in every lane. Returns the states after them."""
    x = load(audio, side * QUANTUM + frame)
    one = pair[0] + load(section, POWERS) * carried[0] + load(section, POWERS + WIDTH) * carried[1]
    two = pair[1] + load(section, POWERS + 2 * WIDTH) * carried[0] + load(section, POWERS + 3 * WIDTH) * carried[1]
    y = x + section[OUTPUT + 2] * x + section[OUTPUT] * one + section[OUTPUT + 1] * two
    if section[IS_MOVING]:
        y += (section[CHANGE + 2] * x + section[CHANGE] * one + section[CHANGE + 1] * two) * ramp(-1.0, 0.0, frame)
    store(audio, side * QUANTUM + frame, y)
    rested = _advance(section, DOUBLINGS, _input(section, x), pair)
    last = (lanes.spread(lanes.lane(rested[0], WIDTH - 1)), lanes.spread(lanes.lane(rested[1], WIDTH - 1)))
    return _advance(section, DOUBLINGS + 16, last, carried)


@kernel
def _filter(section: Array, audio: Array) -> None:
    for side in range(2):
        a, b, c, d = _from_rest(section, audio, side * QUANTUM)
        carried = (lanes.spread(section[STATES + 2 * side]), lanes.spread(section[STATES + 2 * side + 1]))
        carried = _finish(section, audio, side, WIDTH, b, _finish(section, audio, side, 0, a, carried))
        carried = _finish(section, audio, side, 3 * WIDTH, d, _finish(section, audio, side, 2 * WIDTH, c, carried))
        for index in range(2):
            section[STATES + 2 * side + index] = lanes.lane(lanes.flushed(carried[index]), 0)
    section[IS_MOVING] = 0


@inline
def run(section: Array, audio: Array) -> None:
    """A section that changes nothing costs nothing."""
    if section[OUTPUT] or section[OUTPUT + 1] or section[OUTPUT + 2] or section[IS_MOVING]:
        _filter(section, audio)
    else:
        store(section, STATES, 0)
