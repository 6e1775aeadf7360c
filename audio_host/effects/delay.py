"""Echoes in time with the song. When the time changes, the old echo fades into the new one, with no bend in pitch."""

import numpy as np

from audio_host import lanes
from audio_host.dsp import rings, sections
from audio_host.dsp.levels import blend, follow, ramp
from audio_host.jit import QUANTUM
from audio_host.lanes import WIDTH, load, store
from audio_host.memory import floats, view
from audio_host.params import BPM, CHANGED, RATE, Param, choice, hertz, percent, places
from audio_host.processor import STEREO, Processor

NOTES = {
    "1/32": 1 / 8, "1/16": 1 / 4, "1/8T": 1 / 3, "1/16.": 3 / 8, "1/8": 1 / 2, "1/4T": 2 / 3,
    "1/8.": 3 / 4, "1/4": 1, "1/4.": 1.5, "1/2": 2, "1/1": 4,
}  # fmt: skip
QUARTERS = np.array(list(NOTES.values()))
PARAMS = (
    choice("time", *NOTES, default=6),
    choice("spread", "stereo", "ping_pong"),
    Param("feedback", "%", 0, 95, 35),
    hertz("low_cut", 150, 10, 2000),
    hertz("high_cut", 6000, 500),
    percent("mix", 25),
)
TIME, PING_PONG, FEEDBACK, LOW_CUT, HIGH_CUT, MIX, COUNT = places(PARAMS)
CLOCK, OLD, NEW, FADED = range(4)  # whole numbers
LAST_FEEDBACK, LAST_MIX, WET = 4, 6, WIDTH
FILTERS = WET + STEREO
RINGS = FILTERS + 2 * sections.SIZE
LONGEST = 5  # seconds
FADE = 16  # quanta


def process(params: int, state: int, audio: int, other: int) -> None:
    values, sound, counts = floats(params, COUNT), floats(audio, STEREO), view(state, 4, np.int32)
    rate = values[RATE]
    size = rings.ring_size(LONGEST * rate)
    own, stride = floats(state, RINGS + 2 * (size + rings.MIRROR)), size + rings.MIRROR
    if values[CHANGED]:
        values[CHANGED] = 0
        sections.high_pass(own[FILTERS:], values[LOW_CUT], rate, values[LOW_CUT] > 10)
        sections.low_pass(own[FILTERS + sections.SIZE :], values[HIGH_CUT], rate, values[HIGH_CUT] < 20_000)
    if counts[OLD] == counts[NEW]:
        counts[NEW], counts[FADED] = (
            max(QUANTUM, round(min(QUARTERS[int(values[TIME])] * 60 / values[BPM], LONGEST) * rate)),
            0,
        )
    if counts[OLD] == 0:
        counts[OLD] = counts[NEW]

    for at in range(0, STEREO, WIDTH):
        ring, time = RINGS + at // QUANTUM * stride, counts[CLOCK] + at % QUANTUM
        old, new = rings.read(own, ring, size, time - counts[OLD]), rings.read(own, ring, size, time - counts[NEW])
        store(own, WET + at, old + (new - old) * ramp(counts[FADED] / FADE, (counts[FADED] + 1) / FADE, at % QUANTUM))
    for section in range(2):
        sections.run(own[FILTERS + section * sections.SIZE :], own[WET:])
    feedback = follow(own, LAST_FEEDBACK, values[FEEDBACK] / 100)
    for frame in range(0, QUANTUM, WIDTH):
        left, right, back = load(sound, frame), load(sound, QUANTUM + frame), ramp(feedback[0], feedback[1], frame)
        echo_left, echo_right = load(own, WET + frame) * back, load(own, WET + QUANTUM + frame) * back
        if values[PING_PONG]:
            left, right = (left + right) * 0.5**0.5 + echo_right, echo_left
        else:
            left, right = left + echo_left, right + echo_right
        rings.write(own, RINGS, size, counts[CLOCK] + frame, lanes.flushed(left))
        rings.write(own, RINGS + stride, size, counts[CLOCK] + frame, lanes.flushed(right))
    blend(sound, own[WET:], follow(own, LAST_MIX, values[MIX] / 100))
    counts[CLOCK], counts[FADED] = counts[CLOCK] + QUANTUM & size - 1, counts[FADED] + 1
    if counts[FADED] == FADE:
        counts[OLD] = counts[NEW]


EFFECT = Processor(
    "delay",
    process,
    PARAMS,
    lambda rate: RINGS + 2 * rings.room_for(LONGEST * rate),
    memory=LONGEST,
    follows_tempo=True,
)
