"""A look-ahead limiter that holds its ceiling between samples too.

The gain is worked out for each sixteen frames: the lowest that recent peaks need, let up slowly, then averaged over the
look-ahead. An average of values that are all low enough is low enough, and has no corners.
"""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp import oversampling, rings
from audio_host.dsp.levels import amplitude, follow, ramp
from audio_host.dsp.oversampling import LINE, TAPS
from audio_host.jit import QUANTUM
from audio_host.lanes import WIDTH, load, store
from audio_host.memory import floats, view
from audio_host.params import CHANGED, RATE, Param, places
from audio_host.processor import STEREO, Processor

PARAMS = (
    Param("gain", "dB", -12, 24, 0),
    Param("ceiling", "dB", -24, 0, -1),
    Param("release", "ms", 10, 1000, 100, "log"),
)
GAIN, CEILING, RELEASE, COUNT = places(PARAMS)
AHEAD, HOLD = WIDTH, 4 * WIDTH  # in steps of sixteen frames; the hold outlasts half a cycle of the lowest bass
LATENCY = oversampling.LATENCY + AHEAD * WIDTH
RING = 512
MARGIN = 0.975  # for what lies between even the oversampled points

CLOCK, LAST_GAIN, CUT, LAST_CUT, BOOST, LIMIT, RELEASE_SHARE = 0, 2, 4, 5, 6, 7, 8
NEEDS, CUTS = WIDTH, WIDTH + HOLD  # both as 1 - gain, so that zero is at rest
LINES = CUTS + AHEAD
RINGS = LINES + 2 * LINE
SIZE = RINGS + 2 * (RING + rings.MIRROR)


def process(params: int, state: int, audio: int, other: int) -> None:
    values, own, sound, clock = (
        floats(params, COUNT),
        floats(state, SIZE),
        floats(audio, STEREO),
        view(state, 1, np.int32),
    )
    if values[CHANGED]:
        values[CHANGED] = 0
        own[BOOST], own[LIMIT] = amplitude(values[GAIN]), amplitude(values[CEILING]) * MARGIN
        own[RELEASE_SHARE] = 1 - math.exp(-WIDTH * 1000 / (values[RELEASE] * values[RATE]))
    boost = follow(own, LAST_GAIN, own[BOOST])
    for side in range(2):
        oversampling.shift(own, LINES + side * LINE)
        for frame in range(0, QUANTUM, WIDTH):
            x = load(sound, side * QUANTUM + frame) * ramp(boost[0], boost[1], frame)
            store(own, LINES + side * LINE + TAPS + frame, x)
            rings.write(own, RINGS + side * (RING + rings.MIRROR), RING, clock[CLOCK] + frame, x)
    for frame in range(0, QUANTUM, WIDTH):
        time = clock[CLOCK] + frame
        peaks = lanes.higher(
            oversampling.true_peaks(own, LINES + frame), oversampling.true_peaks(own, LINES + LINE + frame)
        )
        own[NEEDS + time // WIDTH % HOLD] = 1 - own[LIMIT] / max(lanes.highest(peaks), own[LIMIT])
        needs = load(own, NEEDS)
        for at in range(WIDTH, HOLD, WIDTH):
            needs = lanes.higher(needs, load(own, NEEDS + at))
        need = lanes.highest(needs)
        cut = max(need, own[CUT] + (need - own[CUT]) * own[RELEASE_SHARE])
        own[CUT] = own[CUTS + time // WIDTH % AHEAD] = cut if cut > 1e-9 else 0
        before, own[LAST_CUT] = own[LAST_CUT], lanes.total(load(own, CUTS)) / AHEAD
        gain = 1 - before - (own[LAST_CUT] - before) * (lanes.counting() * (1 / WIDTH))
        for side in range(2):
            store(
                sound,
                side * QUANTUM + frame,
                rings.read(own, RINGS + side * (RING + rings.MIRROR), RING, time - LATENCY) * gain,
            )
    clock[CLOCK] = clock[CLOCK] + QUANTUM & 2**24 - 1


EFFECT = Processor(
    "limiter",
    process,
    PARAMS,
    lambda rate: SIZE,
    lambda rate: LATENCY,
    about="gain raises the loudness; ceiling is true peak",
)
