"""Plays a plan's events into the voice pool, and picks up what is already under way after a seek, loop or edit."""

import numpy as np

from audio_host.jit import entry, inline, kernel
from audio_host.memory import Array, Row, layout, view
from audio_host.plugins.bridge import post
from audio_host.plugins.packets import HOLD, LET_GO
from audio_host.voices import channel, notes
from audio_host.voices.notes import EVENT, NOTE, NOTE_OFF, SOUND
from audio_host.voices.pool import Pool

LIVE = layout(slot="i8", event=EVENT)
LIVE_RING = 1024
WORTH_CHASING = 0.05  # seconds that a note must have left


@kernel
def dispatch(pool: Pool, slot: int, event: Row, now: int) -> None:
    if pool.links[slot]:
        post(pool.links[slot], np.int64(event.kind), event, now, now + event.length)
    elif event.kind == NOTE:
        if event.sound:
            notes.start_note(pool, slot, event, now + event.length, now)
    elif event.kind == NOTE_OFF:
        for voice in pool.voices[: pool.used[0]]:
            if voice.slot == slot and voice.note == event.id:
                voice.off_at = min(voice.off_at, now)
    else:
        channel.control(pool, slot, event.kind, event.value, now)


@inline
def play(pool: Pool, part: Row, position: int, frames: int, now: int) -> None:
    events = view(part.events, part.count, EVENT)
    while part.cursor < part.count and events[part.cursor].frame < position + frames:
        dispatch(pool, part.slot, events[part.cursor], now + events[part.cursor].frame - position)
        part.cursor += 1


@inline
def _is_same(event: Row, id: int, key: int, sound: int) -> bool:
    return event.id == id and event.key == key and event.sound == sound


@kernel
def _chase_controls(link: int, past: Array, now: int, playing: bool) -> None:
    """A plugin is told each lane's last value."""
    post(link, LET_GO, view(link, 1, EVENT)[0], now, now)  # its event is not read
    low, middle, high = 0, 0 if playing else 0b101, 0  # the lanes seen; when stopped, the two pedals too
    for event in past[::-1]:
        word, bit = event.kind >> 6, 1 << (event.kind & 63)
        if 0 <= word < 3 and not (low, middle, high)[word] & bit:
            post(link, np.int64(event.kind), event, now, now)
            low, middle, high = low | bit * (word == 0), middle | bit * (word == 1), high | bit * (word == 2)


@entry
def chase(pool: Pool, parts: Array, index: int, position: int, now: int, known: Array, playing: bool) -> None:
    """Make a track sound as if it had played up to `position`. Its `known` notes are already sounding."""
    part = parts[index]
    events, own = view(part.events, part.count, EVENT), pool.channels[part.slot]
    part.cursor = 0
    while part.cursor < part.count and events[part.cursor].frame < position:
        part.cursor += 1
    past = events[: part.cursor]
    channel.reset(own)
    for event in past:
        if event.kind >= 0:
            channel.remember(own, event.kind, event.value)
    if not playing:  # nothing would lift the pedals again
        own.sources[notes.PEDAL] = own.sources[notes.SOSTENUTO] = 0
    link = pool.links[part.slot]
    if link:
        _chase_controls(link, past, now, playing)
    for voice in pool.voices[: pool.used[0]]:
        if voice.slot == part.slot and voice.note > 0:
            voice.off_at = min(voice.off_at, now)
            voice.sostenuto &= own.sources[notes.SOSTENUTO] >= 64
    for event in past:
        left = event.frame + event.length - position
        if event.kind == NOTE and left > 0:
            sounding = False
            for other in known:
                sounding |= _is_same(other, event.id, event.key, event.sound)
            if link and (sounding or left > WORTH_CHASING * pool.rate):
                post(link, HOLD if sounding else NOTE, event, now, now + left)
            elif sounding:
                for voice in pool.voices[: pool.used[0]]:
                    if voice.slot == part.slot and _is_same(event, voice.note, voice.key, voice.sound):
                        voice.off_at = now + left
            elif left > WORTH_CHASING * pool.rate and event.sound and not view(event.sound, 1, SOUND)[0].is_drums:
                notes.start_note(pool, part.slot, event, now + left, now)


@entry
def hush(pool: Pool, slot: int) -> None:
    """Fade out a track's voices."""
    for index in range(pool.used[0]):
        if pool.voices[index].slot == slot:
            notes.release(pool, index, np.float64(notes.FADE))
