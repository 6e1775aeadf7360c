"""The signal between its samples, at four times the rate, through a linear-phase filter that is flat to 0.42 of the rate."""

import numpy as np

from audio_host import lanes
from audio_host.jit import QUANTUM, inline
from audio_host.lanes import WIDTH, Lanes, load, store
from audio_host.memory import Array

FACTOR, TAPS = 4, 32
LATENCY = TAPS // 2
LINE = TAPS + QUANTUM  # floats that hold a quantum and the frames before it

# PHASES[p, k] weighs line[n + 1 + k] for the point p quarters after line[n + LATENCY].
_distance = np.arange(1 - LATENCY, LATENCY + 1) - np.arange(FACTOR)[:, None] / FACTOR
PHASES = (np.sinc(_distance) * np.i0(7.5 * np.sqrt(1 - (_distance / LATENCY) ** 2)) / np.i0(7.5)).astype(np.float32)


@inline
def shift(state: Array, line: int) -> None:
    """Make room in a line for the next quantum, which goes at `line + TAPS`."""
    for at in range(0, TAPS, WIDTH):
        store(state, line + at, load(state, line + QUANTUM + at))


@inline
def upsample(state: Array, at: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The four phases of the sixteen frames from `at + LATENCY` on."""
    one = two = three = lanes.spread(0)
    for tap in range(TAPS):
        x = load(state, at + 1 + tap)
        one, two, three = one + x * PHASES[1, tap], two + x * PHASES[2, tap], three + x * PHASES[3, tap]
    return load(state, at + LATENCY), one, two, three


@inline
def true_peaks(state: Array, at: int) -> Lanes:
    a, b, c, d = upsample(state, at)
    return lanes.higher(
        lanes.higher(lanes.magnitude(a), lanes.magnitude(b)), lanes.higher(lanes.magnitude(c), lanes.magnitude(d))
    )
