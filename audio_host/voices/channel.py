"""What controllers do to a track's channel."""

import numpy as np

from audio_host.jit import kernel
from audio_host.memory import Row
from audio_host.sheet import BEND, KEY_PRESSURE, PRESSURE
from audio_host.soundfont import generators as gen
from audio_host.voices import notes, tuning
from audio_host.voices.notes import PEDAL, SOSTENUTO
from audio_host.voices.pool import Pool

CC = gen.CONTROLLER
DATA, VOLUME, BALANCE, PAN, EXPRESSION, DATA_FINE = 6, 7, 8, 10, 11, 38
NRPN_FINE, NRPN, RPN_FINE, RPN, ALL_SOUND_OFF, RESET, ALL_NOTES_OFF = 98, 99, 100, 101, 120, 121, 123
CENTRE = 63.5


@kernel
def _reset_controllers(channel: Row) -> None:
    """What MIDI's "reset all controllers" covers."""
    for number in (1, 2, 4, 64, 65, 66, 67, DATA, DATA_FINE):
        channel.sources[CC + number] = 0
    for number in (EXPRESSION, NRPN_FINE, NRPN, RPN_FINE, RPN):
        channel.sources[CC + number] = 127
    channel.sources[gen.PRESSURE], channel.sources[gen.WHEEL] = 0, CENTRE
    channel.key_pressure[:] = 0
    channel.stale = True


@kernel
def reset(channel: Row) -> None:
    channel.sources[:] = 0
    channel.sources[CC + 70 : CC + 80] = 64
    channel.sources[CC + VOLUME], channel.sources[CC + PAN], channel.sources[CC + BALANCE] = 100, CENTRE, CENTRE
    channel.sources[gen.WHEEL_RANGE] = 2
    channel.tuning[:] = 0
    _reset_controllers(channel)


@kernel
def remember(channel: Row, lane: int, value: int) -> None:
    """Take in a controller's value without touching any voice."""
    sources = channel.sources
    channel.stale = True
    if lane == BEND:
        sources[gen.WHEEL] = (value + 8192) / 16384 * 127
    elif lane == PRESSURE:
        sources[gen.PRESSURE] = value
    elif lane >= KEY_PRESSURE:
        channel.key_pressure[lane - KEY_PRESSURE] = value
    elif lane == RESET:
        _reset_controllers(channel)
    elif lane in (PAN, BALANCE):  # 64 is the centre, so 0 and 1 are both hard left
        sources[CC + lane] = max(value - 1, 0) / 126 * 127
    else:
        sources[CC + lane] = value
        if NRPN_FINE <= lane <= RPN:
            channel.registered = lane >= RPN_FINE
        elif lane in (DATA, DATA_FINE) and channel.registered and sources[CC + RPN] == 0:
            coarse, fine = sources[CC + DATA], value if lane == DATA_FINE else 0
            if sources[CC + RPN_FINE] == 0:
                sources[gen.WHEEL_RANGE] = min(coarse + fine / 100, 127)
            elif sources[CC + RPN_FINE] == 1:
                channel.tuning[1] = (coarse * 128 + fine - 8192) / 8192 * 100
            elif sources[CC + RPN_FINE] == 2:
                channel.tuning[0] = (coarse - 64) * 100


@kernel
def control(pool: Pool, slot: int, lane: int, value: int, now: int) -> None:
    channel = pool.channels[slot]
    pedal, sostenuto = channel.sources[PEDAL] >= 64, channel.sources[SOSTENUTO] >= 64
    remember(channel, lane, value)
    if not pedal:
        channel.pedal_at = now
    if lane not in (64, 66, RESET, ALL_SOUND_OFF, ALL_NOTES_OFF):
        return
    for index in range(pool.used[0]):
        voice = pool.voices[index]
        if voice.slot == slot:
            if sostenuto != (channel.sources[SOSTENUTO] >= 64):
                voice.sostenuto = not sostenuto and voice.off_at > now
            if lane == ALL_NOTES_OFF:
                voice.off_at = min(voice.off_at, now)
            if lane == ALL_SOUND_OFF:
                notes.release(pool, index, notes.FADE)
            elif voice.off_at <= now and not notes.is_pedalled(pool, voice):
                notes.release(pool, index, np.inf)


@kernel
def retune(pool: Pool) -> None:
    """Bring the voices of every changed channel up to date."""
    for index in range(pool.used[0]):
        voice = pool.voices[index]
        if pool.channels[voice.slot].stale:
            tuning.modulate(pool, voice)
            tuning.tune(pool, index)
