"""The processors that join strips together."""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp.levels import SILENCE, amplitude, ramp
from audio_host.jit import QUANTUM, inline
from audio_host.lanes import WIDTH, load, store
from audio_host.memory import floats, view
from audio_host.params import CHANGED, FIRST, Param
from audio_host.processor import STEREO, Processor

ON, GAIN, PAN = FIRST, FIRST + 1, FIRST + 2
PEAK, POWER, QUANTA, METER_SIZE = 0, 2 * WIDTH, 4 * WIDTH, 5 * WIDTH


def _take(params: int, state: int, audio: int, other: int) -> None:
    """Move a quantum out of a source's two, and shift the second forward."""
    target, source = floats(audio, STEREO), floats(other, 2 * STEREO)
    for side in range(2):
        for frame in range(0, QUANTUM, WIDTH):
            at = side * STEREO + frame
            store(target, side * QUANTUM + frame, load(source, at))
            store(source, at, load(source, at + QUANTUM))
            store(source, at + QUANTUM, 0)


@inline
def _scale(params: int, state: int, audio: int, other: int, add: bool) -> None:
    """Constant-power pan with the centre at 0 dB. The state is both sides' gains, and whether they are set."""
    values, gains = floats(params, PAN + 1), floats(state, 3)
    target, source = floats(audio, STEREO), floats(other, STEREO)
    starts = (gains[0], gains[1])
    if values[CHANGED]:
        values[CHANGED] = 0
        gain, angle = max(values[ON], 0) * amplitude(values[GAIN]) * math.sqrt(2), (values[PAN] + 1) * (math.pi / 4)
        gains[0], gains[1] = gain * math.cos(angle), gain * math.sin(angle)
        if not gains[2]:
            starts, gains[2] = (gains[0], gains[1]), 1
    for side in range(2):
        for frame in range(0, QUANTUM, WIDTH):
            at = side * QUANTUM + frame
            scaled = load(source, at) * ramp(starts[side], gains[side], frame)
            store(target, at, load(target, at) + scaled if add else scaled)


def _fade(params: int, state: int, audio: int, other: int) -> None:
    _scale(params, state, audio, other, False)


def _send(params: int, state: int, audio: int, other: int) -> None:
    _scale(params, state, audio, other, True)


def _add(params: int, state: int, audio: int, other: int) -> None:
    target, source = floats(audio, STEREO), floats(other, STEREO)
    for at in range(0, STEREO, WIDTH):
        store(target, at, load(target, at) + load(source, at))


def _delay(params: int, state: int, audio: int, other: int) -> None:
    """Copy `other` to `audio`, late by a whole number of frames. Each side's ring has room for one quantum more."""
    frames = int(floats(params, FIRST + 1)[FIRST])
    size, write = (frames // QUANTUM + 2) * QUANTUM, view(state, 1, np.int32)
    target, source = floats(audio, STEREO), floats(other, STEREO)
    read = write[0] - frames + size * (write[0] < frames)
    for side in range(2):
        ring = floats(state + 4 * (WIDTH + side * (size + QUANTUM)), size + QUANTUM)
        for frame in range(0, QUANTUM, WIDTH):
            incoming = load(source, side * QUANTUM + frame)
            store(ring, write[0] + frame, incoming)
            if write[0] == 0:
                store(ring, size + frame, incoming)
        for frame in range(0, QUANTUM, WIDTH):
            store(target, side * QUANTUM + frame, load(ring, read + frame))
    write[0] = write[0] + QUANTUM if write[0] + QUANTUM < size else 0


def delay_size(frames: int) -> int:
    return WIDTH + 2 * (frames // QUANTUM + 3) * QUANTUM


def _blend(params: int, state: int, audio: int, other: int) -> None:
    """Cross between an effect's output and its input, which `other` kept."""
    wet, last = floats(params, ON + 1)[ON], floats(state, 2)
    target, dry = floats(audio, STEREO), floats(other, STEREO)
    start = last[0] if last[1] else wet
    last[0], last[1] = wet, 1
    for at in range(0, STEREO, WIDTH):
        share = ramp(start, wet, at % QUANTUM)
        store(target, at, load(target, at) * share + load(dry, at) * (1 - share))


def _guard(params: int, state: int, audio: int, other: int) -> None:
    """Silence in place of NaN and of anything above +80 dB."""
    target = floats(audio, STEREO)
    for at in range(0, STEREO, WIDTH):
        store(target, at, lanes.if_less(lanes.magnitude(load(target, at)), 1e4, load(target, at), 0))


def _meter(params: int, state: int, audio: int, other: int) -> None:
    """Gathers each side's peak and power, lane by lane, until the reader clears them."""
    sums, source = floats(state, METER_SIZE), floats(audio, STEREO)
    for side in range(2):
        peak, power = load(sums, PEAK + side * WIDTH), load(sums, POWER + side * WIDTH)
        for frame in range(0, QUANTUM, WIDTH):
            x = load(source, side * QUANTUM + frame)
            peak, power = lanes.higher(lanes.magnitude(x), peak), power + x * x
        store(sums, PEAK + side * WIDTH, peak)
        store(sums, POWER + side * WIDTH, power)
    sums[QUANTA] += 1


_LEVELS = (Param("on", "", 0, 1, 1), Param("gain", "dB", SILENCE, 24, 0), Param("pan", "", -1, 1, 0))
TAKE = Processor("take", _take)
FADER = Processor("fader", _fade, _LEVELS)
SEND = Processor("send", _send, _LEVELS)
ADD = Processor("add", _add)
DELAY = Processor("delay", _delay, (Param("frames", "", 0, 2**22, 0, "steps"),))
BLEND = Processor("blend", _blend, _LEVELS[:1])
GUARD = Processor("guard", _guard)
METER = Processor("meter", _meter, state=lambda rate: METER_SIZE)
ALL = (TAKE, FADER, SEND, ADD, DELAY, BLEND, GUARD, METER)
