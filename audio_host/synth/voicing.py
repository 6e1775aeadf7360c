"""From the synth's parameters to the generators of each of a note's oscillators."""

import math

from audio_host.jit import inline, kernel
from audio_host.memory import Array, Row, floats, view
from audio_host.params import CHANGED
from audio_host.processor import Processor
from audio_host.soundfont import generators as gen
from audio_host.synth import params as p
from audio_host.synth.waves import LEVELS, NOISE_RANK, SECOND_RANK, SUB_RANK, SUB_WAVE, TABLE_BYTES
from audio_host.voices.pool import CHANNEL

HEADROOM = 18  # dB, the highest level


@inline
def share_of(params: Array, rank: int) -> float:
    """An oscillator's amplitude. Those with none are not started."""
    if rank >= SUB_RANK:
        return params[p.NOISE if rank == NOISE_RANK else p.SUB] / 100
    if rank % SECOND_RANK >= params[p.UNISON]:
        return 0.0
    return (params[p.WAVE2_LEVEL] / 100 if rank >= SECOND_RANK else 1) / math.sqrt(params[p.UNISON])


@inline
def table_offset(params: Array, rank: int) -> int:
    wave = SUB_WAVE if rank == SUB_RANK else int(params[p.WAVE2 if rank >= SECOND_RANK else p.WAVE])
    return wave * LEVELS * TABLE_BYTES


@inline
def start_phase(params: Array, rank: int, note: Row) -> float:
    """A lone oscillator always starts alike. Others start anywhere, but the same in every render."""
    if rank != NOISE_RANK and (rank == SUB_RANK or params[p.UNISON] == 1):
        return 0.0
    mixed = ((note.frame & 0xFFFFFF) * 131 + note.key) * 17 + rank
    for _ in range(2):
        mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D & 0x7FFFFFFF
    return (mixed ^ mixed >> 13) / 2**31


@inline
def _timecents(milliseconds: float) -> float:
    return 1200 * math.log2(milliseconds / 1000)


@inline
def _cents(hertz: float) -> float:
    return 1200 * math.log2(hertz / 8.176)


@kernel
def add_generators(params: Array, voice: Row, values: Array) -> None:
    rank, count = voice.rank, params[p.UNISON]
    if rank < SUB_RANK:
        place = 2 * (rank % SECOND_RANK) / (count - 1) - 1 if count > 1 else 0.0
        # Uneven steps keep the beats from lining up, and alternate sides keep the sharp voices from gathering on one.
        values[gen.FINE_TUNE] += (
            params[p.DETUNE] * place * (0.6 + 0.4 * abs(place)) * (1.07 if rank >= SECOND_RANK else 1)
        )
        values[gen.PAN] += (
            5 * params[p.SPREAD] * place * (1 - 2 * (int(abs(place) * (count - 1) / 2) + rank // SECOND_RANK & 1))
        )
        values[gen.COARSE_TUNE] += params[p.WAVE2_TUNE] * (rank >= SECOND_RANK)
    values[gen.COARSE_TUNE] -= 12 * (rank == SUB_RANK)
    values[gen.ATTENUATION] += 10 * (HEADROOM - params[p.LEVEL]) - 200 * math.log10(share_of(params, rank) + 1e-9)

    tracking = params[p.KEY_TRACK] * (voice.key - 60) + 1200 * params[p.VELOCITY_TRACK] * (voice.velocity - 100) / 127
    values[gen.CUTOFF] = _cents(params[p.CUTOFF]) + tracking
    values[gen.RESONANCE] = 2.4 * params[p.RESONANCE]
    values[gen.MOD_ENV_TO_CUTOFF] = 1200 * params[p.SWEEP]
    # A level's decay and release are its times to fall 60 dB, where a SoundFont's are for 96.
    for envelope, first, stretch in ((gen.MOD_ENV, p.FILTER_ENV, 1.0), (gen.VOL_ENV, p.AMP_ENV, 1.6)):
        values[envelope + gen.ATTACK] = _timecents(params[first])
        values[envelope + gen.DECAY] = _timecents(params[first + 1] * stretch)
        values[envelope + gen.RELEASE] = _timecents(params[first + 3] * stretch)
    values[gen.MOD_ENV + gen.SUSTAIN] = 1000 - 10 * params[p.FILTER_ENV + 2]
    values[gen.VOL_ENV + gen.SUSTAIN] = -20 / 0.096 * math.log10(params[p.AMP_ENV + 2] / 100 + 1e-9)
    values[gen.MOD_LFO + 1] = _cents(params[p.LFO_RATE])
    values[gen.MOD_LFO_TO_PITCH] = params[p.LFO_PITCH]
    values[gen.MOD_LFO_TO_CUTOFF] = 1200 * params[p.LFO_CUTOFF]
    values[gen.MOD_LFO_TO_VOLUME] = 10 * params[p.LFO_LEVEL]


def _notice(params: int, state: int, channel: int, other: int) -> None:
    """A mixer step that makes the track's voices take up changed parameters."""
    values = floats(params, p.COUNT)
    if values[CHANGED]:
        values[CHANGED], view(channel, 1, CHANNEL)[0].stale = 0, True


SYNTH = Processor("synth", _notice, p.PARAMS)
