"""Two wavering copies on each side, a quarter of a cycle apart."""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp import rings
from audio_host.dsp.levels import follow, ramp
from audio_host.jit import QUANTUM
from audio_host.lanes import WIDTH, load, store
from audio_host.memory import floats, view
from audio_host.params import RATE, Param, hertz, percent, places
from audio_host.processor import STEREO, Processor

PARAMS = (hertz("rate", 0.6, 0.05, 8), percent("depth", 50), Param("time", "ms", 4, 30, 12), percent("mix", 40))
SPEED, DEPTH, TIME, MIX, COUNT = places(PARAMS)
CLOCK, PHASE, LAST_MIX, DELAYS, RINGS = 0, 1, 2, 4, WIDTH
SWING, LONGEST = 0.003, 0.045  # seconds


def process(params: int, state: int, audio: int, other: int) -> None:
    values, sound, clock = floats(params, COUNT), floats(audio, STEREO), view(state, 1, np.int32)
    rate = values[RATE]
    size = rings.ring_size(LONGEST * rate)
    own = floats(state, RINGS + 2 * (size + rings.MIRROR))
    own[PHASE] = (own[PHASE] + values[SPEED] * QUANTUM / rate) % 1
    sine, cosine = math.sin(2 * math.pi * own[PHASE]), math.cos(2 * math.pi * own[PHASE])
    swing = values[DEPTH] / 100 * min(SWING, 0.004 / values[SPEED]) * rate  # a fast chorus must not go out of tune
    angle = follow(own, LAST_MIX, values[MIX] / 100 * math.pi / 2)
    dry, wet = (math.cos(angle[0]), math.cos(angle[1])), (math.sin(angle[0]) * 0.5**0.5, math.sin(angle[1]) * 0.5**0.5)
    for side in range(2):
        ring, wave = RINGS + side * (size + rings.MIRROR), cosine if side else sine
        for frame in range(0, QUANTUM, WIDTH):
            x, copies = load(sound, side * QUANTUM + frame), lanes.spread(0)
            rings.write(own, ring, size, clock[CLOCK] + frame, x)
            for copy in range(2):
                at = DELAYS + 2 * side + copy
                wanted = values[TIME] / 1000 * rate * (1 + 0.35 * copy) + swing * wave * (1 - 2 * copy)
                start = own[at] if own[at] else wanted
                own[at] = rings.toward(start, start + (wanted - start) * WIDTH / (QUANTUM - frame))
                copies += rings.read_moving(own, ring, size, clock[CLOCK] + frame, start, own[at])
            store(sound, side * QUANTUM + frame, x * ramp(dry[0], dry[1], frame) + copies * ramp(wet[0], wet[1], frame))
    clock[CLOCK] = clock[CLOCK] + QUANTUM & size - 1


EFFECT = Processor("chorus", process, PARAMS, lambda rate: RINGS + 2 * rings.room_for(LONGEST * rate), memory=LONGEST)
