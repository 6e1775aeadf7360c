"""The state of every sounding voice in one engine.

Voices of all tracks are packed from the front, sixteen to a group. What changes every quantum lies in `rows`, as
[group, row, lane], so one load gives a row of sixteen voices. The rest lies in `voices`.
"""

from typing import NamedTuple

import numba
import numpy as np

from audio_host.jit import QUANTUM, inline
from audio_host.lanes import WIDTH
from audio_host.memory import Array, layout, zeros
from audio_host.soundfont import generators as gen

MAX_VOICES = 256  # for each track
FRACTION = 23  # bits of a position below the frame; so few that float32 can follow it exactly
NEVER = 2**62

# Rows. Times are in quanta and pitches in octaves. An envelope is the seven rows from its name on.
VOL_ENV, MOD_ENV = 0, 7
DELAY, ATTACK_RATE, DECAY_START, DECAY_RATE, SUSTAIN, RELEASE_RATE, LEVEL = range(7)
MOD_LFO, VIB_LFO = 14, 17
LFO_DELAY, LFO_RATE, LFO_PHASE = range(3)
(
    AGE, RELEASED,
    PITCH, RATIO, WHOLE_CENTS, GLIDE, GLIDE_KEEP, MOD_LFO_TO_PITCH, VIB_LFO_TO_PITCH, MOD_ENV_TO_PITCH,
    CUTOFF, DAMPING, MOD_LFO_TO_CUTOFF, MOD_ENV_TO_CUTOFF, STEEP, BAND, LOW, BAND_2, LOW_2,
    MOD_LFO_TO_VOLUME, LEFT, RIGHT, LAST_LEFT, LAST_RIGHT,
    ROWS,
) = range(20, 45)  # fmt: skip

# Rows of the scratch space, which hold one group's values for one quantum.
STEP, PHASE, FROM_LEFT, FROM_RIGHT, ALIVE, SCRATCH_ROWS = range(6)

VOICE = layout(
    wave="i8",
    position="i8",
    end="i8",  # the position at which to jump back by `loop`, or to stop if that is 0
    loop="i8",
    off_at="i8",  # the engine's clock when the key comes up
    region="i8",
    sound="i8",
    synth="i8",  # the address of its parameters, in a synth's voice
    slot="i4",
    offset="i4",  # frames into each quantum at which this voice's own quanta begin
    note="i4",
    rank="i4",  # of its region in its sound
    key="i2",
    velocity="i2",
    exclusive="i2",
    cyclic="?",  # `wave` is the first of the synth's tables for a waveform
    released="?",
    sostenuto="?",
)

CUE = layout(wave="i8", position="i8", step="i8", mask="i8")  # where a lane reads during one quantum

# What a MIDI channel remembers. `sources` is indexed as modulators name their sources.
CHANNEL = layout(
    sources=("f4", 256),
    key_pressure=("f4", 128),
    pedal_at="i8",
    tuning=("f4", 2),  # coarse and fine, in cents
    registered="?",  # the last parameter picked was an RPN
    stale="?",  # its voices have yet to hear of a change
    voices="i4",
    last_key="i4",  # plus one
)


class Pool(NamedTuple):
    rate: float
    used: Array  # how many voices, as its one element
    rows: Array
    voices: Array
    channels: Array
    audio: Array  # [slot, side, two quanta]: a voice that starts inside one quantum reaches into the next
    generators: Array
    scratch: Array
    cues: Array
    taps: Array  # [frame, lane]
    by_frame: Array
    by_voice: Array
    links: Array  # for each slot that a plugin plays, the address of its link


def new_pool(rate: int, slots: int) -> Pool:
    return Pool(
        float(rate),
        np.zeros(1, np.int64),
        zeros((slots * MAX_VOICES // WIDTH, ROWS, WIDTH)),
        zeros(slots * MAX_VOICES, VOICE),
        zeros(slots, CHANNEL),
        zeros((slots, 2, 2 * QUANTUM)),
        zeros(gen.COUNT),
        zeros((SCRATCH_ROWS, WIDTH)),
        zeros(WIDTH, CUE),
        zeros(QUANTUM * WIDTH, np.int64),
        zeros(QUANTUM * WIDTH),
        zeros(QUANTUM * WIDTH),
        zeros(slots, np.int64),
    )


@numba.njit(inline="always")
def column(rows: Array, voice: int) -> Array:
    return rows[voice >> 4, :, voice & 15]


@inline
def remove(pool: Pool, index: int) -> None:
    """The last voice takes the place."""
    pool.channels[pool.voices[index].slot].voices -= 1
    last = pool.used[0] = pool.used[0] - 1
    pool.voices[index] = pool.voices[last]
    hole, moved = column(pool.rows, index), column(pool.rows, last)
    for row in range(ROWS):
        hole[row] = moved[row]
        moved[row] = 0
