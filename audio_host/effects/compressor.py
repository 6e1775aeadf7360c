"""A feed-forward peak compressor with a soft knee and linked sides. It works in dB, sixteen frames at a time."""

import math

from audio_host import lanes
from audio_host.dsp.levels import follow, ramp
from audio_host.jit import QUANTUM
from audio_host.lanes import WIDTH, load, magnitude, store
from audio_host.memory import floats
from audio_host.params import CHANGED, RATE, Param, percent, places
from audio_host.processor import STEREO, Processor

PARAMS = (
    Param("threshold", "dB", -60, 0, -18),
    Param("ratio", ":1", 1, 20, 3, "log"),
    Param("attack", "ms", 0.3, 200, 10, "log"),
    Param("release", "ms", 10, 2000, 120, "log"),
    Param("knee", "dB", 0, 24, 6),
    Param("makeup", "dB", 0, 24, 0),
    percent("mix", 100),
)
THRESHOLD, RATIO, ATTACK, RELEASE, KNEE, MAKEUP, MIX, COUNT = places(PARAMS)
HELD, REDUCTION, ATTACK_SHARE, RELEASE_SHARE, LAST_MAKEUP, LAST_MIX, LEVELS = 0, 1, 2, 3, 4, 6, WIDTH
DECIBEL = math.log2(10) / 20


def process(params: int, state: int, audio: int, other: int) -> None:
    values, own = floats(params, COUNT), floats(state, 2 * WIDTH)
    sound, key = floats(audio, STEREO), floats(other, STEREO)
    if values[CHANGED]:
        values[CHANGED] = 0
        for share, time in ((ATTACK_SHARE, ATTACK), (RELEASE_SHARE, RELEASE)):
            own[share] = 1 - math.exp(-WIDTH * 1000 / (values[time] * values[RATE]))
    peaks = lanes.spread(1e-9)
    for frame in range(0, QUANTUM, WIDTH):
        peak = lanes.highest(lanes.higher(magnitude(load(key, frame)), magnitude(load(key, QUANTUM + frame))))
        peaks = lanes.if_less(lanes.counting(), frame // WIDTH, peaks, peak + 1e-9)
    over, knee = lanes.log2(peaks) * (1 / DECIBEL) - values[THRESHOLD], values[KNEE] + 1e-6
    inside = lanes.clamp(over + knee / 2, 0, knee)
    store(own, LEVELS, (inside * inside * (0.5 / knee) + lanes.higher(over - knee / 2, 0)) * (1 - 1 / values[RATIO]))

    makeup, mix = follow(own, LAST_MAKEUP, values[MAKEUP]), follow(own, LAST_MIX, values[MIX] / 100)
    held, reduction = own[HELD], own[REDUCTION]
    for frame in range(0, QUANTUM, WIDTH):
        wanted, before = own[LEVELS + frame // WIDTH], reduction
        held = max(wanted, held + (wanted - held) * own[RELEASE_SHARE])
        reduction += (held - reduction) * own[ATTACK_SHARE]
        decibels = (
            ramp(makeup[0], makeup[1], frame) - before - (reduction - before) * ((lanes.counting() + 1) * (1 / WIDTH))
        )
        gain = 1 + (lanes.exp2(decibels * DECIBEL) - 1) * ramp(mix[0], mix[1], frame)
        for at in (frame, QUANTUM + frame):
            store(sound, at, load(sound, at) * gain)
    own[HELD], own[REDUCTION] = (held if held > 1e-9 else 0), (reduction if reduction > 1e-9 else 0)


EFFECT = Processor("compressor", process, PARAMS, lambda rate: 2 * WIDTH, has_sidechain=True)
