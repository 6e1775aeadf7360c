"""Plays a plan's events into the voice pool, and picks up what is already under way after a seek, loop or edit."""

import numpy as np

from audio_host.jit import entry, inline, kernel
from audio_host.memory import Array, Row, layout, view
from audio_host.voices import channel, notes
from audio_host.voices.notes import EVENT, NOTE, NOTE_OFF, SOUND
from audio_host.voices.pool import Pool

LIVE = layout(slot="i8", event=EVENT)
LIVE_RING = 1024
WORTH_CHASING = 0.05  # seconds that a note must have left


@kernel
def dispatch(pool: Pool, slot: int, event: Row, now: int) -> None:
    if event.kind == NOTE:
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
            if sounding:
                for voice in pool.voices[: pool.used[0]]:
                    if voice.slot == part.slot and _is_same(event, voice.note, voice.key, voice.sound):
                        voice.off_at = now + left
            elif left > WORTH_CHASING * pool.rate and not view(event.sound, 1, SOUND)[0].is_drums:
                notes.start_note(pool, part.slot, event, now + left, now)


@entry
def hush(pool: Pool, slot: int) -> None:
    """Fade out a track's voices."""
    for index in range(pool.used[0]):
        if pool.voices[index].slot == slot:
            notes.release(pool, index, np.float64(notes.FADE))
