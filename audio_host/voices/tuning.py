"""From a region's generators and a channel's controllers to a voice's rows.

Where FluidSynth departs from the SoundFont specification this follows FluidSynth, because banks are voiced on it.
"""

import math

from audio_host.jit import QUANTUM, inline, kernel
from audio_host.memory import Array, Row, floats, view
from audio_host.soundfont import generators as gen
from audio_host.soundfont.bank import MODULATOR, REGION
from audio_host.synth import params as synth
from audio_host.synth import voicing
from audio_host.voices import pool as row
from audio_host.voices.pool import Pool

LEVEL = 0.5  # of a full-scale sample at full velocity and volume; FluidSynth's default is 0.2
CENTIBEL = math.log2(10) / 200


@inline
def within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inline
def region_of(voice: Row) -> Row:
    return view(voice.region, 1, REGION)[0]


@inline
def _source(sources: Array, source: int) -> float:
    if source & 255 == gen.NO_SOURCE:
        return 1.0
    value = sources[source & 255]
    curve, below = gen.CURVES[source >> 8], int(value)
    return curve[below] + (value - below) * (curve[below + 1] - curve[below])


@kernel
def modulate(pool: Pool, voice: Row) -> None:
    """Fill `pool.generators` with the voice's values as they stand now."""
    region, channel, values = region_of(voice), pool.channels[voice.slot], pool.generators
    for number in range(gen.COUNT):
        values[number] = region.generators[number]
    sources = channel.sources
    sources[gen.KEY] = min(values[gen.FIXED_KEY], 127) if values[gen.FIXED_KEY] >= 0 else voice.key
    sources[gen.VELOCITY] = min(values[gen.FIXED_VELOCITY], 127) if values[gen.FIXED_VELOCITY] > 0 else voice.velocity
    sources[gen.KEY_PRESSURE] = channel.key_pressure[voice.key]
    for modulator in view(region.modulators, region.modulator_count, MODULATOR):
        amount = modulator.amount * _source(sources, modulator.source) * _source(sources, modulator.second)
        values[modulator.target] += abs(amount) if modulator.absolute else amount
    if voice.synth:
        voicing.add_generators(floats(voice.synth, synth.COUNT), voice, values)


@inline
def quanta(timecents: float, shortest: float, longest: float, rate: float) -> float:
    return 2 ** (within(timecents, shortest, longest) / 1200) * rate / QUANTUM


@kernel
def _envelope(rows: Array, values: Array, key: float, shortest_release: float, rate: float) -> None:
    delay = int(quanta(values[gen.DELAY], -12000, 5000, rate))
    attack = 1 + int(quanta(values[gen.ATTACK], -12000, 8000, rate))
    hold = quanta(values[gen.HOLD] + values[gen.KEY_TO_HOLD] * (60 - key), -12000, 5000, rate)
    decay = quanta(values[gen.DECAY] + values[gen.KEY_TO_DECAY] * (60 - key), -12000, 8000, rate)
    rows[row.DELAY] = delay
    rows[row.ATTACK_RATE] = 1 / attack
    rows[row.DECAY_START] = delay + attack + int(hold + 0.5)
    rows[row.DECAY_RATE] = 1 / max(1, int(decay + 0.5))
    rows[row.SUSTAIN] = within(1 - values[gen.SUSTAIN] / 1000, 0, 1)
    rows[row.RELEASE_RATE] = 1 / (1 + int(quanta(values[gen.RELEASE], shortest_release, 8000, rate)))


@kernel
def shape(pool: Pool, index: int) -> None:
    """Set what holds for the whole note: its envelopes, and when its LFOs begin."""
    rows, values = row.column(pool.rows, index), pool.generators
    key = pool.channels[pool.voices[index].slot].sources[gen.KEY]
    _envelope(rows[row.VOL_ENV :], values[gen.VOL_ENV :], key, -7200.0, pool.rate)
    _envelope(rows[row.MOD_ENV :], values[gen.MOD_ENV :], key, -12000.0, pool.rate)
    for first, number in ((row.MOD_LFO, gen.MOD_LFO), (row.VIB_LFO, gen.VIB_LFO)):
        rows[first + row.LFO_DELAY] = quanta(values[number], -12000, 5000, pool.rate)


@kernel
def tune(pool: Pool, index: int) -> None:
    """Set what controllers may move while the note sounds."""
    rows, values, voice = row.column(pool.rows, index), pool.generators, pool.voices[index]
    region, channel = region_of(voice), pool.channels[voice.slot]
    cents = values[gen.SCALE_TUNING] * (channel.sources[gen.KEY] - region.root)
    cents += 100 * values[gen.COARSE_TUNE] + values[gen.FINE_TUNE] + channel.tuning[0] + channel.tuning[1]
    rows[row.PITCH], rows[row.RATIO] = cents / 1200, math.log2(region.rate / pool.rate)
    rows[row.WHOLE_CENTS] = not voice.synth
    rows[row.CUTOFF] = values[gen.CUTOFF] / 1200
    for name, number in (
        (row.MOD_LFO_TO_PITCH, gen.MOD_LFO_TO_PITCH),
        (row.VIB_LFO_TO_PITCH, gen.VIB_LFO_TO_PITCH),
        (row.MOD_ENV_TO_PITCH, gen.MOD_ENV_TO_PITCH),
        (row.MOD_LFO_TO_CUTOFF, gen.MOD_LFO_TO_CUTOFF),
        (row.MOD_ENV_TO_CUTOFF, gen.MOD_ENV_TO_CUTOFF),
    ):
        rows[name] = within(values[number], -12000, 12000) / 1200
    rows[row.MOD_LFO_TO_VOLUME] = within(values[gen.MOD_LFO_TO_VOLUME], -960, 960) * CENTIBEL
    for first, number in ((row.MOD_LFO, gen.MOD_LFO), (row.VIB_LFO, gen.VIB_LFO)):
        rows[first + row.LFO_RATE] = (
            8.176 * 2 ** (within(values[number + 1], -16000, 4500) / 1200) * QUANTUM / pool.rate
        )

    damping = 2 ** ((30.1 - within(values[gen.RESONANCE], 0, 960)) * CENTIBEL)
    rows[row.DAMPING] = damping
    # A resonant filter is turned down by half its peak. The kernel works in 16-bit units and doubles its output.
    gain = 2 ** (-within(values[gen.ATTENUATION], 0, 1440) * CENTIBEL) * math.sqrt(damping) * (LEVEL / 65536)
    if voice.synth:
        params = floats(voice.synth, synth.COUNT)
        gain *= 10 ** (voicing.HEADROOM / 20)
        rows[row.STEEP] = params[synth.SLOPE]
        rows[row.GLIDE_KEEP] = math.exp(
            -3000 * QUANTUM / pool.rate / (params[synth.GLIDE] + 1e-3)
        )  # 95% in the glide time
        if voice.cyclic:
            voice.wave = region.wave + voicing.table_offset(params, voice.rank)
    angle = (within(values[gen.PAN], -500, 500) + 500) * (math.pi / 2000)
    rows[row.LEFT], rows[row.RIGHT] = gain * math.cos(angle), gain * math.sin(angle)
