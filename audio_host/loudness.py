"""Loudness and true peak, as ITU-R BS.1770 and EBU R 128 define them."""

import math
from array import array

import numpy as np

from audio_host import lanes
from audio_host.dsp import oversampling, sections
from audio_host.dsp.oversampling import LINE, TAPS
from audio_host.jit import QUANTUM, entry
from audio_host.lanes import WIDTH, load, store
from audio_host.memory import Array, zeros
from audio_host.processor import STEREO

# The standard's two filters, as the analogue ones that give its coefficients at 48 kHz.
SHELF_HERTZ, SHELF_Q, SHELF_GAIN = 1681.974, 0.7071752, 10 ** (3.999844 / 20)
CUT_HERTZ, CUT_Q, CUT_GAIN = 38.13547, 0.5003270, 1.004995
OFFSET, QUIETEST = -0.691, -70
WEIGHTED = 2 * sections.SIZE
LINES = WEIGHTED + STEREO


@entry
def _measure(state: Array, rate: float, quanta: Array, powers: Array) -> float:
    if not state[sections.IS_SET]:
        sections.tune(
            state, sections.warp(SHELF_HERTZ, rate), 1 / SHELF_Q, SHELF_GAIN, SHELF_GAIN**0.4996668 / SHELF_Q, 1.0
        )
        sections.tune(state[sections.SIZE :], sections.warp(CUT_HERTZ, rate), 1 / CUT_Q, CUT_GAIN, 0.0, 0.0)
    peaks = lanes.spread(0)
    for at in range(0, quanta.size, WIDTH):
        peaks = lanes.higher(lanes.magnitude(load(quanta, at)), peaks)
    worth_a_look = 0.7 * lanes.highest(peaks)  # a peak between samples lies at most 3 dB over them
    for index in range(len(quanta)):
        for at in range(0, STEREO, WIDTH):
            store(state, WEIGHTED + at, load(quanta, index * STEREO + at))
        for side in range(2):
            oversampling.shift(state, LINES + side * LINE)
            for frame in range(0, QUANTUM, WIDTH):
                store(state, LINES + side * LINE + TAPS + frame, load(state, WEIGHTED + side * QUANTUM + frame))
            nearby = lanes.spread(0)
            for at in range(LINES + side * LINE, LINES + (side + 1) * LINE, WIDTH):
                nearby = lanes.higher(lanes.magnitude(load(state, at)), nearby)
            for frame in range(0, QUANTUM * (lanes.highest(nearby) > worth_a_look), WIDTH):
                peaks = lanes.higher(oversampling.true_peaks(state, LINES + side * LINE + frame), peaks)
        sections.run(state, state[WEIGHTED:])
        sections.run(state[sections.SIZE :], state[WEIGHTED:])
        power = lanes.spread(0)
        for at in range(0, STEREO, WIDTH):
            power += load(state, WEIGHTED + at) * load(state, WEIGHTED + at)
        powers[index] = lanes.total(power) / QUANTUM
    return lanes.highest(peaks)


def lufs(power: float) -> float | None:
    """None for silence."""
    return level if power > 0 and (level := OFFSET + 10 * math.log10(power)) > QUIETEST else None


def gated(tenths: Array) -> float | None:
    """Integrated loudness, from the mean power of each tenth of a second."""
    blocks = np.convolve(tenths, np.full(4, 0.25), "valid") if len(tenths) >= 4 else tenths[:0]
    blocks = blocks[blocks > 10 ** ((QUIETEST - OFFSET) / 10)]
    return lufs(blocks[blocks > blocks.mean() / 10].mean()) if len(blocks) else None


class Loudness:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.tenths = array("d")
        self._highest = 0.0
        self._state = zeros(LINES + 2 * LINE)
        self._rest = np.zeros(0)

    def add(self, quanta: Array) -> float:
        """Audio as [quantum, side, frame]. Returns its true peak."""
        powers, step = np.empty(len(quanta)), round(self.rate / 10 / QUANTUM)
        peak = _measure(self._state, float(self.rate), np.ascontiguousarray(quanta, np.float32), powers)
        self._highest = max(self._highest, peak)
        powers = np.concatenate([self._rest, powers])
        whole = len(powers) // step * step
        self.tenths.extend(powers[:whole].reshape(-1, step).sum(1) / step)
        self._rest = powers[whole:]
        return peak

    @property
    def integrated(self) -> float | None:
        return gated(np.array(self.tenths))

    @property
    def short_term(self) -> float | None:
        return lufs(sum(last := self.tenths[-30:]) / max(len(last), 1))

    @property
    def true_peak(self) -> float | None:
        return 20 * math.log10(self._highest) if self._highest > 1e-6 else None
