"""A stereo state-variable filter section, with any mix of its high-, band- and low-pass outputs.

It vectorises over time: the recursion s' = A s + B x is a prefix sum, taken in four doubling steps.
"""

import math

from audio_host import lanes
from audio_host.dsp.levels import ramp
from audio_host.jit import QUANTUM, inline, kernel
from audio_host.lanes import WIDTH, Lanes, delayed, load, store
from audio_host.memory import Array

# A section's floats: each lane's power of A, then A to the 1, 2, 4 and 8, and so on.
POWERS, DOUBLINGS, INPUT, OUTPUT, LAST_OUTPUT, STATES, IS_SET = 0, 64, 80, 82, 85, 88, 92
SIZE = 96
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
    section[INPUT], section[INPUT + 1] = 2 * a2, 2 * a3
    band, low = band - high * damping, low - high
    output = (
        band * a1 + low * a2,
        low * (1 - a3) - band * a2,
        high - 1 + band * a2 + low * a3,
    )  # besides the input itself
    for index in range(3):
        section[OUTPUT + index] = output[index]
        if not section[IS_SET]:
            section[LAST_OUTPUT + index] = output[index]
    section[IS_SET] = 1


@inline
def low_pass(section: Array, hertz: float, rate: float, is_on: bool) -> None:
    passed = 0.0 if is_on else 1.0
    tune(section, warp(hertz, rate), BUTTERWORTH, passed, passed * BUTTERWORTH, 1.0)


@inline
def high_pass(section: Array, hertz: float, rate: float, is_on: bool) -> None:
    passed = 0.0 if is_on else 1.0
    tune(section, warp(hertz, rate), BUTTERWORTH, 1.0, passed * BUTTERWORTH, passed)


@inline
def _advance(section: Array, at: int, one: Lanes, two: Lanes, by_one: Lanes, by_two: Lanes) -> tuple[Lanes, Lanes]:
    return one + section[at] * by_one + section[at + 1] * by_two, two + section[at + 2] * by_one + section[
        at + 3
    ] * by_two


@kernel
def run(section: Array, audio: Array) -> None:
    """A section that changes nothing costs nothing."""
    was = (section[LAST_OUTPUT], section[LAST_OUTPUT + 1], section[LAST_OUTPUT + 2])
    now = (section[OUTPUT], section[OUTPUT + 1], section[OUTPUT + 2])
    if not (was[0] or was[1] or was[2] or now[0] or now[1] or now[2]):
        for index in range(4):
            section[STATES + index] = 0
        return
    for side in range(2):
        first, second = section[STATES + 2 * side], section[STATES + 2 * side + 1]
        for frame in range(0, QUANTUM, WIDTH):
            x = load(audio, side * QUANTUM + frame)
            one, two = delayed(x, 1) * section[INPUT], delayed(x, 1) * section[INPUT + 1]
            one, two = _advance(section, DOUBLINGS, one, two, delayed(one, 1), delayed(two, 1))
            one, two = _advance(section, DOUBLINGS + 4, one, two, delayed(one, 2), delayed(two, 2))
            one, two = _advance(section, DOUBLINGS + 8, one, two, delayed(one, 4), delayed(two, 4))
            one, two = _advance(section, DOUBLINGS + 12, one, two, delayed(one, 8), delayed(two, 8))
            one += load(section, POWERS) * first + load(section, POWERS + WIDTH) * second
            two += load(section, POWERS + 2 * WIDTH) * first + load(section, POWERS + 3 * WIDTH) * second
            y = (
                x
                + ramp(was[2], now[2], frame) * x
                + ramp(was[0], now[0], frame) * one
                + ramp(was[1], now[1], frame) * two
            )
            store(audio, side * QUANTUM + frame, y)
            one, two = _advance(section, DOUBLINGS, x * section[INPUT], x * section[INPUT + 1], one, two)
            first, second = lanes.lane(one, WIDTH - 1), lanes.lane(two, WIDTH - 1)
        is_spent = abs(first) + abs(second) < 1e-15
        section[STATES + 2 * side], section[STATES + 2 * side + 1] = (
            (0 if is_spent else first),
            (0 if is_spent else second),
        )
    for index in range(3):
        section[LAST_OUTPUT + index] = now[index]
