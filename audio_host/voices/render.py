"""One quantum of every voice: envelopes and LFOs, 4-point interpolation, the filter, and the sum for each track."""

import math

import numpy as np

from audio_host import lanes
from audio_host.dsp.levels import ramp
from audio_host.dsp.rings import between
from audio_host.jit import QUANTUM, inline, kernel
from audio_host.lanes import WIDTH, Lanes, clamp, exp2, if_less, load, store
from audio_host.memory import Array, Row, prefetch, word_at
from audio_host.soundfont.bank import MAX_STEP
from audio_host.synth.waves import CYCLE, LEVELS, LEVELS_PER_OCTAVE, TABLE_BYTES
from audio_host.voices import pool as row
from audio_host.voices.pool import FRACTION, Pool

ENVELOPE_RANGE = 96 / 20 * math.log2(10)  # octaves of amplitude between a volume envelope's 1 and its 0
SILENT = 1e-5 / 32768  # a released voice ends where even a full-scale sample would lie under -100 dB


@inline
def _get(rows: Array, name: int) -> Lanes:
    return load(rows, name * WIDTH)


@inline
def _put(rows: Array, name: int, value: Lanes) -> None:
    store(rows, name * WIDTH, value)


@inline
def _envelope(rows: Array, first: int, age: Lanes) -> tuple[Lanes, Lanes]:
    """How far the attack has come, and the level after it. Both are functions of age, so lanes need no branches."""
    attack = clamp((age - _get(rows, first + row.DELAY)) * _get(rows, first + row.ATTACK_RATE), 0, 1)
    fallen = (age - _get(rows, first + row.DECAY_START)) * _get(rows, first + row.DECAY_RATE)
    held = clamp(1 - fallen, _get(rows, first + row.SUSTAIN), 1)
    fading = lanes.higher(_get(rows, first + row.LEVEL) - _get(rows, first + row.RELEASE_RATE), 0)
    level = if_less(0, _get(rows, row.RELEASED), fading, held)
    _put(rows, first + row.LEVEL, level)
    return attack, level


@inline
def _triangle(rows: Array, first: int, age: Lanes) -> Lanes:
    phase = _get(rows, first + row.LFO_PHASE)
    phase += if_less(_get(rows, first + row.LFO_DELAY), age, _get(rows, first + row.LFO_RATE), 0)
    _put(rows, first + row.LFO_PHASE, phase - lanes.floor(phase))
    return 1 - 4 * lanes.magnitude(phase - 0.25 - lanes.floor(phase + 0.25))


@inline
def _control(rows: Array, scratch: Array, rate: float) -> Lanes:
    """Advance a group by a quantum. Leaves steps and gains in the rows, and returns the filters' warped cutoffs."""
    age = _get(rows, row.AGE) + 1
    _put(rows, row.AGE, age)
    attack, level = _envelope(rows, row.VOL_ENV, age)
    rise, mod_env = _envelope(rows, row.MOD_ENV, age)
    mod_env *= lanes.higher(1 + lanes.log2(rise + 1e-9) * (2 / ENVELOPE_RANGE), 0)  # its attack is convex
    mod_lfo, vib_lfo = _triangle(rows, row.MOD_LFO, age), _triangle(rows, row.VIB_LFO, age)

    gain = attack * exp2((level - 1) * ENVELOPE_RANGE + mod_lfo * _get(rows, row.MOD_LFO_TO_VOLUME))
    left, right = gain * _get(rows, row.LEFT), gain * _get(rows, row.RIGHT)
    alive = if_less(left + right, SILENT * _get(rows, row.RELEASED), 0, level)
    _put(scratch, row.ALIVE, alive)
    _put(scratch, row.FROM_LEFT, _get(rows, row.LAST_LEFT))
    _put(scratch, row.FROM_RIGHT, _get(rows, row.LAST_RIGHT))
    _put(rows, row.LAST_LEFT, if_less(0, alive, left, 0))
    _put(rows, row.LAST_RIGHT, if_less(0, alive, right, 0))

    glide = lanes.flushed(_get(rows, row.GLIDE) * _get(rows, row.GLIDE_KEEP))
    _put(rows, row.GLIDE, glide)
    pitch = _get(rows, row.PITCH) + glide + mod_env * _get(rows, row.MOD_ENV_TO_PITCH)
    pitch += mod_lfo * _get(rows, row.MOD_LFO_TO_PITCH) + vib_lfo * _get(rows, row.VIB_LFO_TO_PITCH)
    # FluidSynth cuts a pitch to whole cents, which sets how fast a bank's detuned layers beat.
    pitch = if_less(0, _get(rows, row.WHOLE_CENTS), lanes.floor(pitch * 1200 + 0.002) * (1 / 1200), pitch)
    pitch += _get(rows, row.RATIO)
    _put(scratch, row.STEP, if_less(0, attack, exp2(pitch), 0))  # as in FluidSynth 2.3, the sample waits out a delay

    cutoff = _get(rows, row.CUTOFF) + mod_lfo * _get(rows, row.MOD_LFO_TO_CUTOFF)
    cutoff += mod_env * _get(rows, row.MOD_ENV_TO_CUTOFF)
    hertz = 8.1758 * exp2(clamp(cutoff, 1500 / 1200, 13500 / 1200))
    return lanes.tan(lanes.lower(hertz * (math.pi / rate), 0.45 * math.pi))


@inline
def _cue(pool: Pool, voice: Row, lane: int) -> None:
    """Note where the voice reads during this quantum, and move it on to the next."""
    scratch, position, wave, mask = pool.scratch, voice.position, voice.wave, -1
    step = np.int64(min(scratch[row.STEP, lane], CYCLE / 2 if voice.cyclic else MAX_STEP) * 2**FRACTION)
    if voice.cyclic:  # from the table with the most harmonics that all lie below half the rate
        level = min(max(math.ceil(LEVELS_PER_OCTAVE * (math.log2(step + 1) - FRACTION - 1)), 0), LEVELS - 1)
        wave, mask = wave + level * TABLE_BYTES, CYCLE - 1
    cue = pool.cues[lane]
    cue.wave, cue.position, cue.step, cue.mask = wave, position, step, mask
    scratch[row.STEP, lane] = (step & 2**FRACTION - 1) / 2**FRACTION
    scratch[row.PHASE, lane] = (position & 2**FRACTION - 1) / 2**FRACTION
    position += QUANTUM * step
    if voice.cyclic:
        position &= (CYCLE << FRACTION) - 1
    elif position >= voice.end and voice.loop:
        position = voice.end - voice.loop + (position - voice.end) % voice.loop
    elif position >= voice.end:
        scratch[row.ALIVE, lane] = 0
    voice.position = position
    for line in range(3):
        prefetch(wave + 2 * (position >> FRACTION) + 64 * line)


@inline
def _copy_taps(taps: Array, lane: int, a: Row, b: Row, mask_a: int, mask_b: int) -> None:
    """Two lanes at once, because two stores into one cache line take the time of one."""
    wave_a, at_a, step_a, wave_b, at_b, step_b = a.wave, a.position, a.step, b.wave, b.position, b.step
    for frame in range(QUANTUM):
        taps[np.uint64(frame * WIDTH + lane)] = word_at(wave_a + 2 * (at_a >> FRACTION & mask_a))
        taps[np.uint64(frame * WIDTH + lane + 1)] = word_at(wave_b + 2 * (at_b >> FRACTION & mask_b))
        at_a += step_a
        at_b += step_b


@inline
def _gather(pool: Pool, first: int, count: int) -> None:
    """The one scalar pass: for each voice and frame, copy the word that holds its four taps."""
    for lane in range(count):
        _cue(pool, pool.voices[first + lane], lane)
    for lane in range(0, count, 2):
        a, b = pool.cues[lane], pool.cues[min(lane + 1, count - 1)]
        if a.mask & b.mask == -1:
            _copy_taps(pool.taps, lane, a, b, -1, -1)
        else:
            _copy_taps(pool.taps, lane, a, b, a.mask, b.mask)


@inline
def _coefficients(warped: Lanes, damping: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    scale = 2 / (1 + warped * (warped + damping))
    return scale - 1, scale * warped, scale * warped * warped


@inline
def _low_pass(x: Lanes, band: Lanes, low: Lanes, by: tuple[Lanes, Lanes, Lanes]) -> tuple[Lanes, Lanes, Lanes]:
    """A step of a state-variable filter. Returns twice its output, and its two states."""
    drive = x - low
    following = low + by[1] * band + by[2] * drive
    return low + following, by[0] * band + by[1] * drive, following


@inline
def _sound(pool: Pool, rows: Array, warped: Lanes) -> None:
    """Time runs in the loop and voices in the lanes, so the filter's feedback is no obstacle."""
    taps, out = pool.taps, pool.by_frame
    t, step = _get(pool.scratch, row.PHASE), _get(pool.scratch, row.STEP)
    band, low = _get(rows, row.BAND), _get(rows, row.LOW)
    coefficients = _coefficients(warped, _get(rows, row.DAMPING))
    for at in range(0, QUANTUM * WIDTH, WIDTH):
        a, b, c, d = lanes.load_taps(taps, at)
        y, band, low = _low_pass(between(a, b, c, d, t), band, low, coefficients)
        store(out, at, y)
        t += step
        t = if_less(t, 1, t, t - 1)
    _put(rows, row.BAND, lanes.flushed(band))
    _put(rows, row.LOW, lanes.flushed(low))


@inline
def _steepen(out: Array, rows: Array, warped: Lanes) -> None:
    """A second filter, without resonance, in the lanes that ask for 24 dB an octave."""
    band, low, coefficients = (
        _get(rows, row.BAND_2),
        _get(rows, row.LOW_2),
        _coefficients(warped, lanes.spread(math.sqrt(2))),
    )
    for at in range(0, QUANTUM * WIDTH, WIDTH):
        y, band, low = _low_pass(load(out, at), band, low, coefficients)
        store(out, at, if_less(0, _get(rows, row.STEEP), 0.5 * y, load(out, at)))
    _put(rows, row.BAND_2, lanes.flushed(band * _get(rows, row.STEEP)))
    _put(rows, row.LOW_2, lanes.flushed(low * _get(rows, row.STEEP)))


@inline
def _mix(pool: Pool, rows: Array, first: int, count: int) -> None:
    """Turned on its side, each voice is four vectors of time, which add into its track where the voice began."""
    audio, by_voice = pool.audio, pool.by_voice
    for frame in range(0, QUANTUM, WIDTH):
        lanes.transpose(pool.by_frame, frame * WIDTH, WIDTH, by_voice, frame, QUANTUM)
    for lane in range(count):
        voice = pool.voices[first + lane]
        at = voice.slot * 4 * QUANTUM + voice.offset
        for side in range(2):
            start, end = pool.scratch[row.FROM_LEFT + side, lane], rows[row.LAST_LEFT + side, lane]
            for frame in range(0, QUANTUM, WIDTH):
                gain = ramp(start, end, frame)
                store(audio, at + frame, load(audio, at + frame) + gain * load(by_voice, lane * QUANTUM + frame))
            at += 2 * QUANTUM


@kernel
def render_voices(pool: Pool) -> None:
    # From the back, so that a voice which moves into a freed place has already had its turn.
    for group in range((pool.used[0] - 1) // WIDTH, -1, -1):
        rows, first = pool.rows[group], group * WIDTH
        count = min(WIDTH, pool.used[0] - first)
        warped = _control(rows, pool.scratch, pool.rate)
        _gather(pool, first, count)
        _sound(pool, rows, warped)
        if lanes.highest(_get(rows, row.STEEP)):
            _steepen(pool.by_frame, rows, warped)
        _mix(pool, rows, first, count)
        for lane in range(count - 1, -1, -1):
            if pool.scratch[row.ALIVE, lane] <= 0:
                row.remove(pool, first + lane)
