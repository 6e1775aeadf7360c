"""A stereo state-variable filter section, with any mix of its high-, band- and low-pass outputs.

It vectorises over time. Sixteen frames of output are their input through the first sixteen taps of the impulse response,
plus what the two states ring with. Only the states pass from one vector to the next.
"""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp.levels import ramp
from audio_host.jit import QUANTUM, inline, kernel
from audio_host.lanes import WIDTH, Lanes, load, store
from audio_host.memory import Array

# A response is a vector of zeros, the taps, and how each state rings. The second has the earlier mix, to fade from.
TAPS, RINGING, RESPONSE = WIDTH, 2 * WIDTH, 4 * WIDTH
# Then what each frame adds to each state, the matrix that carries the states over sixteen frames, and so on.
WEIGHTS, CARRY, IS_ON, IS_MOVING, IS_SET, STATES, MIX, SIZE = 128, 160, 164, 165, 166, 168, 172, 176
BUTTERWORTH = math.sqrt(2)

Four = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def warp(hertz: float, rate: float) -> float:
    return math.tan(math.pi * min(hertz / rate, 0.49))


@kernel
def tune(section: Array, warped: float, damping: float, high: float, band: float, low: float) -> None:
    """The response becomes (high s^2 + band s + low) / (s^2 + damping s + 1)."""
    band, low = band - high * damping, low - high
    is_on = high != 1 or band != 0 or low != 0
    section[IS_MOVING], section[IS_SET], section[IS_ON] = section[IS_SET] and (is_on or section[IS_ON]), 1, is_on

    a1 = 1 / (1 + warped * (warped + damping))
    a2, a3 = a1 * warped, a1 * warped * warped
    now = (band * a1 + low * a2, low * (1 - a3) - band * a2, high + band * a2 + low * a3)  # of each state and the input
    before = (np.float64(section[MIX]), np.float64(section[MIX + 1]), np.float64(section[MIX + 2]))
    section[MIX], section[MIX + 1], section[MIX + 2] = now
    section[TAPS], section[RESPONSE + TAPS] = now[2], before[2]
    a, b, c, d = 1.0, 0.0, 0.0, 1.0  # the state matrix to the power of `frame`
    for frame in range(WIDTH):
        one, two = 2 * (a * a2 + b * a3), 2 * (c * a2 + d * a3)
        section[WEIGHTS + WIDTH - 1 - frame], section[WEIGHTS + 2 * WIDTH - 1 - frame] = one, two
        for at, mix in ((frame, now), (RESPONSE + frame, before)):
            section[at + RINGING], section[at + RINGING + WIDTH] = mix[0] * a + mix[1] * c, mix[0] * b + mix[1] * d
            if frame < WIDTH - 1:
                section[at + TAPS + 1] = mix[0] * one + mix[1] * two
        a, c = (2 * a1 - 1) * a - 2 * a2 * c, 2 * a2 * a + (1 - 2 * a3) * c
        b, d = (2 * a1 - 1) * b - 2 * a2 * d, 2 * a2 * b + (1 - 2 * a3) * d
    section[CARRY], section[CARRY + 1], section[CARRY + 2], section[CARRY + 3] = a, b, c, d


@inline
def low_pass(section: Array, hertz: float, rate: float, is_on: bool) -> None:
    passed = 0.0 if is_on else 1.0
    tune(section, warp(hertz, rate), BUTTERWORTH, passed, passed * BUTTERWORTH, 1.0)


@inline
def high_pass(section: Array, hertz: float, rate: float, is_on: bool) -> None:
    passed = 0.0 if is_on else 1.0
    tune(section, warp(hertz, rate), BUTTERWORTH, 1.0, passed * BUTTERWORTH, passed)


@inline
def _advance(section: Array, x: Lanes, states: tuple[float, float]) -> tuple[float, float]:
    return (
        lanes.total(x * load(section, WEIGHTS)) + (section[CARRY] * states[0] + section[CARRY + 1] * states[1]),
        lanes.total(x * load(section, WEIGHTS + WIDTH))
        + (section[CARRY + 2] * states[0] + section[CARRY + 3] * states[1]),
    )


@inline
def _respond(section: Array, response: int, audio: Array, at: int, states: tuple[tuple[float, float], ...]) -> Four:
    """A whole quantum at once, so that the processor has four sums to work on."""
    one, two = load(section, response + RINGING), load(section, response + RINGING + WIDTH)
    a, b = one * states[0][0] + two * states[0][1], one * states[1][0] + two * states[1][1]
    c, d = one * states[2][0] + two * states[2][1], one * states[3][0] + two * states[3][1]
    for frame in range(WIDTH):
        taps, here = load(section, response + TAPS - frame), at + frame
        a, b = a + taps * audio[here], b + taps * audio[here + WIDTH]
        c, d = c + taps * audio[here + 2 * WIDTH], d + taps * audio[here + 3 * WIDTH]
    return a, b, c, d


@kernel
def _filter(section: Array, audio: Array) -> None:
    for side in range(2):
        at = side * QUANTUM
        first = (section[STATES + 2 * side], section[STATES + 2 * side + 1])
        second = _advance(section, load(audio, at), first)
        third = _advance(section, load(audio, at + WIDTH), second)
        fourth = _advance(section, load(audio, at + 2 * WIDTH), third)
        last = _advance(section, load(audio, at + 3 * WIDTH), fourth)
        a, b, c, d = _respond(section, 0, audio, at, (first, second, third, fourth))
        if section[IS_MOVING]:
            was = _respond(section, RESPONSE, audio, at, (first, second, third, fourth))
            a, b = a + (was[0] - a) * ramp(1.0, 0.0, 0), b + (was[1] - b) * ramp(1.0, 0.0, WIDTH)
            c, d = c + (was[2] - c) * ramp(1.0, 0.0, 2 * WIDTH), d + (was[3] - d) * ramp(1.0, 0.0, 3 * WIDTH)
        for index, y in enumerate((a, b, c, d)):
            store(audio, at + index * WIDTH, y)
        for index in range(2):
            section[STATES + 2 * side + index] = last[index] if abs(last[index]) > 1e-15 else 0
    section[IS_MOVING] = 0


@inline
def run(section: Array, audio: Array) -> None:
    """A section that changes nothing costs nothing."""
    if section[IS_ON] or section[IS_MOVING]:
        _filter(section, audio)
    else:
        for index in range(4):
            section[STATES + index] = 0
