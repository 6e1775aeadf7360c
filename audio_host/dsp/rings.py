"""Delay lines that are read sixteen frames at a time.

A ring has `size` frames, a power of two, and then a copy of its first MIRROR, so that no read has to wrap.
"""

from audio_host import lanes
from audio_host.jit import inline
from audio_host.lanes import WIDTH, Lanes, if_less, load, store
from audio_host.memory import Array

MIRROR = 2 * WIDTH
STEEPEST = 0.9  # the most that a moving delay may change within sixteen frames


@inline
def ring_size(frames: float) -> int:
    size = MIRROR
    while size < frames + MIRROR:
        size *= 2
    return size


def room_for(frames: float) -> int:
    return ring_size.py_func(frames) + MIRROR


@inline
def write(state: Array, ring: int, size: int, time: int, value: Lanes) -> None:
    """`time` is a multiple of sixteen."""
    store(state, ring + (time & size - 1), value)
    if time & size - 1 < MIRROR:
        store(state, ring + size + (time & size - 1), value)


@inline
def read(state: Array, ring: int, size: int, time: int) -> Lanes:
    return load(state, ring + (time & size - 1))


@inline
def between(a: Lanes, b: Lanes, c: Lanes, d: Lanes, t: Lanes) -> Lanes:
    """Catmull-Rom interpolation from b to c."""
    slope, fall = c - a, b - c
    cubic = d - a + 3 * fall
    return b + 0.5 * t * (slope + t * (t * cubic - (cubic + slope + 2 * fall)))


@inline
def read_moving(state: Array, ring: int, size: int, time: int, start: float, end: float) -> Lanes:
    """Read at a delay that glides from `start` to `end`. As that is under a frame, five loads hold every lane's taps."""
    whole = int(max(start, end)) + 1
    t = (whole - start) - (end - start) / WIDTH * lanes.counting()
    at = ring + (time - whole - 1 & size - 1)
    a, b, c, d, e = load(state, at), load(state, at + 1), load(state, at + 2), load(state, at + 3), load(state, at + 4)
    return between(
        if_less(t, 1, a, b), if_less(t, 1, b, c), if_less(t, 1, c, d), if_less(t, 1, d, e), if_less(t, 1, t, t - 1)
    )


@inline
def toward(now: float, wanted: float) -> float:
    """The next delay on the way to another. 0 means that there has been none yet."""
    return now + min(max(wanted - now, -STEEPEST), STEEPEST) if now else wanted
