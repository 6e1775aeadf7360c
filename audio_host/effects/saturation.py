"""Soft clipping at four times the rate. Warmth tilts the curve, which adds even harmonics."""

import math

from audio_host import lanes
from audio_host.dsp import oversampling, sections
from audio_host.dsp.levels import amplitude, blend, follow, ramp
from audio_host.dsp.oversampling import FACTOR, LINE, PHASES, TAPS
from audio_host.jit import QUANTUM, inline
from audio_host.lanes import WIDTH, Lanes, load, store
from audio_host.memory import floats
from audio_host.params import CHANGED, RATE, Param, percent, places
from audio_host.processor import STEREO, Processor

PARAMS = (
    Param("drive", "dB", 0, 36, 12),
    percent("warmth", 30),
    Param("output", "dB", -24, 12, 0),
    percent("mix", 100),
)
DRIVE, WARMTH, OUTPUT, MIX, COUNT = places(PARAMS)
LAST_DRIVE, LAST_BIAS, LAST_GAIN, LAST_MIX, WET = 0, 2, 4, 6, WIDTH
NO_OFFSET = WET + STEREO
LINES = NO_OFFSET + sections.SIZE  # for each side: the input, then the four shaped phases
SIZE = LINES + 2 * (1 + FACTOR) * LINE
PIVOT = 0.25  # a peak of this size comes out as large whatever the drive


@inline
def _tanh(x: Lanes) -> Lanes:
    return 1 - 2 / (lanes.exp2(x * (2 / math.log(2))) + 1)


def process(params: int, state: int, audio: int, other: int) -> None:
    values, own, sound = floats(params, COUNT), floats(state, SIZE), floats(audio, STEREO)
    if values[CHANGED]:
        values[CHANGED] = 0
        sections.high_pass(own[NO_OFFSET:], 3.0, values[RATE], True)
    drive, bias = follow(own, LAST_DRIVE, amplitude(values[DRIVE])), follow(own, LAST_BIAS, values[WARMTH] / 200)
    gain = follow(own, LAST_GAIN, amplitude(values[OUTPUT]) * PIVOT / math.tanh(PIVOT * drive[1]) / FACTOR)
    for side in range(2):
        first = LINES + side * (1 + FACTOR) * LINE
        for line in range(1 + FACTOR):
            oversampling.shift(own, first + line * LINE)
        for frame in range(0, QUANTUM, WIDTH):
            store(own, first + TAPS + frame, load(sound, side * QUANTUM + frame))
            store(sound, side * QUANTUM + frame, load(own, first + frame))
        for frame in range(0, QUANTUM, WIDTH):
            push, tilt = ramp(drive[0], drive[1], frame), ramp(bias[0], bias[1], frame)
            phases, rest = oversampling.upsample(own, first + frame), _tanh(tilt)
            for phase in range(FACTOR):
                store(own, first + (1 + phase) * LINE + TAPS + frame, _tanh(phases[phase] * push + tilt) - rest)
        for frame in range(0, QUANTUM, WIDTH):
            even = odd = lanes.spread(0)
            for tap in range(TAPS):
                at, weight = first + LINE + frame + tap, TAPS - 1 - tap
                even += load(own, at) * PHASES[0, weight] + load(own, at + 2 * LINE) * PHASES[2, weight]
                odd += load(own, at + LINE) * PHASES[1, weight] + load(own, at + 3 * LINE) * PHASES[3, weight]
            store(own, WET + side * QUANTUM + frame, (even + odd) * ramp(gain[0], gain[1], frame))
    sections.run(own[NO_OFFSET:], own[WET:])
    blend(sound, own[WET:], follow(own, LAST_MIX, values[MIX] / 100))


EFFECT = Processor("saturation", process, PARAMS, lambda rate: SIZE, lambda rate: TAPS)
