"""Writes a song as a type 1 MIDI file."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO, Any

import mido
import numpy as np

from apps.music import rows as packed
from apps.music import timeline
from apps.music.formats.midi_channels import BANK, BANK_FINE, DRUM_CHANNEL
from apps.music.formats.reports import articulated_notes, left_out
from apps.music.instruments import DRUM_BANK
from apps.music.keys import key_name, signature
from apps.music.records import Automation, Clip, Device, Sampler, Track
from apps.music.rows import BEND, KEY_PRESSURE, PRESSURE, PROGRAM, Rows
from apps.music.song import Song
from apps.music.time import QUARTER

VOLUME, PAN = 7, 10
OFF, CONTROL, ON = range(3)  # the order of messages on one tick

Timed = tuple[int, int, str, dict[str, Any]]  # tick, order, type, fields


def write_midi(output: IO[bytes], song: Song) -> list[str]:
    file = mido.MidiFile(type=1, ticks_per_beat=QUARTER, charset="utf-8")
    file.tracks.append(mido.MidiTrack(_messages(_conductor(song), mido.MetaMessage)))
    melodic = ((port, channel) for port in count() for channel in range(16) if channel != DRUM_CHANNEL)
    drums = ((port, DRUM_CHANNEL) for port in count())
    for track in song.tracks:
        if track.kind == "instrument" and not track.mute:
            port, channel = next(drums if track.is_drums else melodic)
            header = [mido.MetaMessage("track_name", name=track.name), mido.MetaMessage("midi_port", port=port % 256)]
            body = _messages(_part(song, track), mido.Message, channel=channel)
            file.tracks.append(mido.MidiTrack([*header, *body]))
    file.save(file=output)
    parts = [track for track in song.tracks if track.kind == "instrument"]
    muted = [track.name for track in parts if track.mute]
    return left_out(
        {
            f"muted tracks ({', '.join(muted)})": len(muted),
            "muted clips": sum(clip.mute for clip in song.all(Clip)),
            "audio tracks": sum(track.kind == "audio" for track in song.tracks),
            "effects": len(song.all(Device)),
            "automation lanes": len(song.all(Automation)),
            "synths and plugins, whose tracks ask for a saw lead": sum(
                not isinstance(t.instrument, Sampler) for t in parts
            ),
            "sound banks": sum(isinstance(t.instrument, Sampler) and bool(t.instrument.soundfont) for t in parts),
            "articulations": articulated_notes(song),
            "chord symbols": len(song.head.chords),
        }
    )


def _messages(timed: Iterable[Timed], build: Any, **common: int) -> Iterator[Any]:
    now = 0
    for tick, _, kind, fields in sorted(timed, key=lambda message: message[:2]):
        yield build(kind, time=tick - now, skip_checks=True, **fields, **common)
        now = tick


def _conductor(song: Song) -> Iterator[Timed]:
    head, tempo = song.head, song.tempo
    yield 0, 0, "track_name", {"name": head.title}
    for tick, bpm in zip(tempo.ticks.tolist(), tempo.bpms.tolist(), strict=False):
        yield int(tick), 1, "set_tempo", {"tempo": min(round(60e6 / bpm), 0xFFFFFF)}
    for meter in head.meters:
        yield meter.tick, 1, "time_signature", {"numerator": meter.numerator, "denominator": meter.denominator}
    for key in head.keys:
        yield key.tick, 1, "key_signature", {"key": key_name(*signature(key.text)).replace(" minor", "m").split()[0]}
    for kind, markers in (("marker", head.sections), ("lyrics", head.lyrics)):
        for marker in markers:
            yield marker.tick, 1, kind, {"text": marker.text}


def _part(song: Song, track: Track) -> Iterator[Timed]:
    sound = track.instrument if isinstance(track.instrument, Sampler) else Sampler(program=81)
    yield from _patch(0, sound.bank * 128 + sound.program, track.is_drums)
    for _, tick, lane, value in _with_fader(timeline.performed(song, track.id), track).tolist():
        if lane == PROGRAM:
            yield from _patch(tick, value, track.is_drums)
        elif lane == BEND:
            yield tick, CONTROL, "pitchwheel", {"pitch": value}
        elif lane == PRESSURE:
            yield tick, CONTROL, "aftertouch", {"value": value}
        elif lane >= KEY_PRESSURE:
            yield tick, CONTROL, "polytouch", {"note": lane - KEY_PRESSURE, "value": value}
        else:
            yield tick, CONTROL, "control_change", {"control": lane, "value": value}
    for _, start, length, pitch, velocity, _ in timeline.read(song, track.id, "notes").tolist():
        yield start, ON, "note_on", {"note": pitch, "velocity": velocity}
        yield start + length, OFF, "note_off", {"note": pitch}


def _patch(tick: int, patch: int, drum_channel: bool) -> Iterator[Timed]:
    bank, program = divmod(patch, 128)
    coarse, fine = bank, 0
    if bank == DRUM_BANK:
        coarse = 0 if drum_channel else 120
    elif drum_channel or bank in (120, 121):  # General MIDI 2's way to ask for a melodic bank
        coarse, fine = 121, bank
    yield tick, CONTROL, "control_change", {"control": BANK, "value": coarse}
    yield tick, CONTROL, "control_change", {"control": BANK_FINE, "value": fine}
    yield tick, CONTROL, "program_change", {"program": program}


def _with_fader(events: Rows, track: Track) -> Rows:
    """The track's gain and pan, folded into its volume and pan controllers."""
    for lane, usual, factor, offset in ((VOLUME, 100, 10 ** (track.gain / 40), 0), (PAN, 64, 1, track.pan * 64)):
        if factor != 1 or offset:
            if not ((events["lane"] == lane) & (events["start"] == 0)).any():
                events = packed.join("events", [packed.make("events", start=[0], lane=lane, value=usual), events])
            own = events["lane"] == lane
            events["value"][own] = np.round(events["value"][own] * factor + offset).clip(0, 127)
    return events
