"""A resonant filter of 12 or 24 dB an octave."""

import math

from audio_host.dsp import sections
from audio_host.dsp.sections import BUTTERWORTH, SIZE
from audio_host.memory import floats
from audio_host.params import CHANGED, RATE, choice, hertz, percent, places
from audio_host.processor import STEREO, Processor

PARAMS = (
    choice("type", "low_pass", "high_pass", "band_pass", "notch"),
    choice("slope", "12 dB", "24 dB"),
    hertz("cutoff", 2000),
    percent("resonance", 0),
)
TYPE, SLOPE, CUTOFF, RESONANCE, COUNT = places(PARAMS)
LOW_PASS, HIGH_PASS, BAND_PASS, NOTCH = range(4)
HIGHEST_PEAK = 16  # times the Q without resonance
STEEP = (2 * math.cos(3 * math.pi / 8), 2 * math.cos(math.pi / 8))  # the dampings of a fourth-order Butterworth


def process(params: int, state: int, audio: int, other: int) -> None:
    values, bank = floats(params, COUNT), floats(state, 2 * SIZE)
    count = 1 + int(values[SLOPE])
    if values[CHANGED]:
        values[CHANGED], kind = 0, values[TYPE]
        for stage in range(count):
            damping = STEEP[stage] if count == 2 else BUTTERWORTH
            damping /= HIGHEST_PEAK ** (values[RESONANCE] / 100) if stage == 0 else 1
            high, low = 1.0 * (kind in (HIGH_PASS, NOTCH)), 1.0 * (kind in (LOW_PASS, NOTCH))
            sections.tune(
                bank[stage * SIZE :],
                sections.warp(values[CUTOFF], values[RATE]),
                damping,
                high,
                damping * (kind == BAND_PASS),
                low,
            )
    for stage in range(count):
        sections.run(bank[stage * SIZE :], floats(audio, STEREO))


EFFECT = Processor("filter", process, PARAMS, lambda rate: 2 * SIZE)
