"""Starting and ending voices."""

import math

import numpy as np

from audio_host.jit import QUANTUM, inline, kernel
from audio_host.memory import Array, Row, floats, layout, view
from audio_host.soundfont import generators as gen
from audio_host.soundfont.bank import REGION
from audio_host.synth import params as synth
from audio_host.synth import voicing
from audio_host.synth.waves import NOISE_RANK
from audio_host.voices import pool as row
from audio_host.voices import tuning
from audio_host.voices.pool import FRACTION, MAX_VOICES, Pool
from audio_host.voices.render import ENVELOPE_RANGE

NOTE, NOTE_OFF = -1, -2  # other events carry their lane as their kind
SHORTEST_NOTE, CHOKE, FADE = 0.01, 0.3, 0.03  # seconds; the last two for the whole 96 dB
SPARE = 32  # voices of a track's limit that are kept for fading out stolen ones
PEDAL, SOSTENUTO = gen.CONTROLLER + 64, gen.CONTROLLER + 66
REGION_SIZE = REGION.itemsize

SOUND = layout(ranges="i8", regions="i8", count="i8", synth="i8", is_drums="?")
EVENT = layout(frame="i8", length="i8", sound="i8", id="i4", value="i4", kind="i2", key="i2")


@kernel
def release(pool: Pool, index: int, seconds: float) -> None:
    """Begin a voice's release, which takes at most this long."""
    voice, rows = pool.voices[index], row.column(pool.rows, index)
    rows[row.RELEASE_RATE] = max(rows[row.RELEASE_RATE], QUANTUM / pool.rate / seconds)
    if voice.released:
        return
    voice.released, rows[row.RELEASED] = True, 1
    for first, slope in ((row.VOL_ENV, 1), (row.MOD_ENV, 2)):  # an unfinished attack goes on from where it stands
        risen = tuning.within((rows[row.AGE] - rows[first + row.DELAY]) * rows[first + row.ATTACK_RATE], 1e-9, 1)
        rows[first + row.LEVEL] = max(0, rows[first + row.LEVEL] + slope * math.log2(risen) / ENVELOPE_RANGE)
        rows[first + row.DELAY], rows[first + row.ATTACK_RATE] = -1, 1
    region = tuning.region_of(voice)
    if region.tail and voice.loop:
        voice.wave, voice.end, voice.loop = region.tail, region.tail_frames << FRACTION, 0
        voice.position = min(voice.position, voice.end)


@inline
def is_pedalled(pool: Pool, voice: Row) -> bool:
    channel = pool.channels[voice.slot]
    return voice.sostenuto or (channel.sources[PEDAL] >= 64 and channel.pedal_at < voice.off_at)


@kernel
def lift_keys(pool: Pool, clock: int) -> None:
    """Release each voice whose key is up by the start of its next quantum, unless a pedal holds it."""
    for index in range(pool.used[0]):
        voice = pool.voices[index]
        if voice.off_at <= clock + voice.offset and not voice.released and not is_pedalled(pool, voice):
            release(pool, index, np.inf)


@kernel
def _make_room(pool: Pool, slot: int) -> None:
    """Fade out the track's quietest voice; at the very limit, cut it."""
    full = pool.channels[slot].voices >= MAX_VOICES
    victim, lowest = -1, (np.inf, 0, 0)
    for index in range(pool.used[0]):
        voice, rows = pool.voices[index], row.column(pool.rows, index)
        if voice.slot == slot and (
            full or rows[row.RELEASE_RATE] < 0.99 * QUANTUM / pool.rate / FADE or not voice.released
        ):
            loudness = 1.0 if rows[row.AGE] < rows[row.DECAY_START] else rows[row.LAST_LEFT] + rows[row.LAST_RIGHT]
            rank = (float(loudness), voice.note + 0, voice.rank + 0)  # ties must not depend on the lane
            if rank < lowest:
                victim, lowest = index, rank
    if full:
        row.remove(pool, victim)
    elif victim >= 0:
        release(pool, victim, FADE)


@kernel
def _start_voice(pool: Pool, slot: int, note: Row, rank: int, off_at: int, now: int) -> None:
    if pool.channels[slot].voices >= MAX_VOICES - SPARE:
        _make_room(pool, slot)
    index = pool.used[0]
    pool.used[0] += 1
    pool.channels[slot].voices += 1
    voice, rows = pool.voices[index], row.column(pool.rows, index)
    for name in range(row.ROWS):
        rows[name] = 0
    sound = view(note.sound, 1, SOUND)[0]
    voice.region, voice.rank = sound.regions + rank * REGION_SIZE, rank
    voice.slot, voice.note, voice.key, voice.velocity, voice.sound = slot, note.id, note.key, note.value, note.sound
    voice.offset, voice.off_at = now % QUANTUM, max(off_at, now + int(SHORTEST_NOTE * pool.rate))
    voice.released = voice.sostenuto = False
    voice.synth, voice.cyclic = sound.synth, sound.synth != 0 and rank != NOISE_RANK
    tuning.modulate(pool, voice)
    region, values = tuning.region_of(voice), pool.generators
    voice.exclusive = region.generators[gen.EXCLUSIVE_CLASS]
    voice.wave, voice.loop = region.wave, region.loop_length << FRACTION
    # A loop is left one frame late, so that the tap before the position has also come round.
    voice.end = region.frames + (region.loop_length > 0) << FRACTION
    voice.position = (
        int(tuning.within(values[gen.START] + 32768 * values[gen.START_COARSE], 0, region.frames)) << FRACTION
    )
    if voice.synth:
        voice.position = (
            int(voicing.start_phase(floats(voice.synth, synth.COUNT), rank, note) * region.frames) << FRACTION
        )
        if voice.cyclic and pool.channels[slot].last_key and not floats(voice.synth, synth.COUNT)[synth.MONO]:
            rows[row.GLIDE] = (pool.channels[slot].last_key - 1 - note.key) / 12
    tuning.shape(pool, index)
    tuning.tune(pool, index)


@kernel
def _start_synth(pool: Pool, slot: int, note: Row, params: Array, off_at: int, now: int) -> None:
    """In mono mode, a note that overlaps the one before takes over its voices and glides, with no new attack."""
    is_legato = False
    for index in range(pool.used[0]):
        voice = pool.voices[index]
        if voice.slot != slot or not (params[synth.MONO] or voice.key == note.key):
            continue
        if params[synth.MONO] and voice.synth and not voice.released and voice.off_at > now:
            pool.rows[index >> 4, row.GLIDE, index & 15] += (voice.key - note.key) / 12 * voice.cyclic
            voice.key, voice.note, voice.off_at = note.key, note.id, off_at
            is_legato = pool.channels[slot].stale = True
        else:
            release(pool, index, FADE if params[synth.MONO] else np.inf)
    for rank in range(0 if is_legato else NOISE_RANK + 1):
        if voicing.share_of(params, rank):
            _start_voice(pool, slot, note, rank, off_at, now)
    pool.channels[slot].last_key = note.key + 1


@kernel
def start_note(pool: Pool, slot: int, note: Row, off_at: int, now: int) -> None:
    """Times are on the engine's clock. `now`, the note's first frame, lies in the current quantum."""
    sound = view(note.sound, 1, SOUND)[0]
    if sound.synth:
        return _start_synth(pool, slot, note, floats(sound.synth, synth.COUNT), off_at, now)
    ranges, regions = view(sound.ranges, 4 * sound.count, np.uint8), view(sound.regions, sound.count, REGION)
    for index in range(pool.used[0]):
        voice = pool.voices[index]
        if voice.slot == slot and voice.key == note.key and pool.rows[index >> 4, row.AGE, index & 15]:
            release(pool, index, np.inf)
    for rank in range(sound.count):
        at = 4 * rank
        if (
            ranges[at] <= note.key <= ranges[at + 1]
            and ranges[at + 2] <= note.value <= ranges[at + 3]
            and regions[rank].wave
        ):
            exclusive = int(regions[rank].generators[gen.EXCLUSIVE_CLASS])
            if exclusive:
                _choke(pool, slot, exclusive, note.key)
            _start_voice(pool, slot, note, rank, off_at, now)


@kernel
def _choke(pool: Pool, slot: int, exclusive: int, key: int) -> None:
    for index in range(pool.used[0]):
        voice = pool.voices[index]
        is_sibling = voice.key == key and not pool.rows[index >> 4, row.AGE, index & 15]
        if voice.slot == slot and voice.exclusive == exclusive and not is_sibling:
            release(pool, index, CHOKE)
