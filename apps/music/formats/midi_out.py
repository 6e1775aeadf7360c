"""Writes a song as a type 1 MIDI file."""

import struct
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO, Any

import mido
import numpy as np
from mido.midifiles.meta import encode_variable_int, meta_charset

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

Meta = tuple[int, str, dict[str, Any]]  # tick, type, fields
END = bytes([0, 0xFF, 0x2F, 0])
NONE = -1  # in place of a byte


def write_midi(output: IO[bytes], song: Song) -> list[str]:
    chunks = [_metas(_conductor(song))]
    melodic = ((port, channel) for port in count() for channel in range(16) if channel != DRUM_CHANNEL)
    drums = ((port, DRUM_CHANNEL) for port in count())
    for track in song.tracks:
        if track.kind == "instrument" and not track.mute:
            port, channel = next(drums if track.is_drums else melodic)
            header = _metas([(0, "track_name", {"name": track.name}), (0, "midi_port", {"port": port % 256})])
            chunks.append(header + _encoded(_part(song, track), channel))
    output.write(struct.pack(">4sI3H", b"MThd", 6, 1, len(chunks), QUARTER))
    output.writelines(struct.pack(">4sI", b"MTrk", len(chunk) + len(END)) + chunk + END for chunk in chunks)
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


def _metas(metas: Iterable[Meta]) -> bytes:
    data, now = list[int](), 0
    with meta_charset("utf-8"):
        for tick, kind, fields in sorted(metas, key=lambda meta: meta[0]):
            data += encode_variable_int(tick - now) + mido.MetaMessage(kind, skip_checks=True, **fields).bytes()
            now = tick
    return bytes(data)


def _encoded(messages: Rows, channel: int) -> bytes:
    """From rows of tick, order, status and two data bytes. An object for each would take many times as long."""
    ticks, _, status, first, second = messages[np.lexsort((messages[:, 1], messages[:, 0]))].T
    sevens = np.diff(ticks, prepend=0)[:, None] >> np.array([28, 21, 14, 7, 0])
    leading = np.where(sevens[:, :-1], sevens[:, :-1] & 127 | 128, NONE)
    data = np.column_stack([leading, sevens[:, -1] & 127, status | channel, first, second])
    return data[data != NONE].astype(np.uint8).tobytes()


def _conductor(song: Song) -> Iterator[Meta]:
    head, tempo = song.head, song.tempo
    yield 0, "track_name", {"name": head.title}
    for tick, bpm in zip(tempo.ticks.tolist(), tempo.bpms.tolist(), strict=False):
        yield int(tick), "set_tempo", {"tempo": min(round(60e6 / bpm), 0xFFFFFF)}
    for meter in head.meters:
        yield meter.tick, "time_signature", {"numerator": meter.numerator, "denominator": meter.denominator}
    for key in head.keys:
        yield key.tick, "key_signature", {"key": key_name(*signature(key.text)).replace(" minor", "m").split()[0]}
    for kind, markers in (("marker", head.sections), ("lyrics", head.lyrics)):
        for marker in markers:
            yield marker.tick, kind, {"text": marker.text}


def _part(song: Song, track: Track) -> Rows:
    notes = timeline.read(song, track.id, "notes")
    on = (notes["start"], ON, 0x90, notes["pitch"], notes["velocity"])
    off = (notes["start"] + notes["length"], OFF, 0x80, notes["pitch"], 64)
    controls = np.array([(tick, CONTROL, *data) for tick, *data in _controls(song, track)])
    return np.concatenate([controls, *(np.column_stack(np.broadcast_arrays(*each)) for each in (on, off))])


def _controls(song: Song, track: Track) -> Iterator[tuple[int, int, int, int]]:
    sound = track.instrument if isinstance(track.instrument, Sampler) else Sampler(program=81)
    yield from _patch(0, sound.bank * 128 + sound.program, track.is_drums)
    for _, tick, lane, value in _with_fader(timeline.performed(song, track.id), track).tolist():
        if lane == PROGRAM:
            yield from _patch(tick, value, track.is_drums)
        elif lane == BEND:
            yield tick, 0xE0, (value + 8192) & 127, (value + 8192) >> 7
        elif lane == PRESSURE:
            yield tick, 0xD0, value, NONE
        else:
            yield (tick, 0xA0, lane - KEY_PRESSURE, value) if lane >= KEY_PRESSURE else (tick, 0xB0, lane, value)


def _patch(tick: int, patch: int, drum_channel: bool) -> Iterator[tuple[int, int, int, int]]:
    bank, program = divmod(patch, 128)
    coarse, fine = bank, 0
    if bank == DRUM_BANK:
        coarse = 0 if drum_channel else 120
    elif drum_channel or bank in (120, 121):  # General MIDI 2's way to ask for a melodic bank
        coarse, fine = 121, bank
    yield from ((tick, 0xB0, BANK, coarse), (tick, 0xB0, BANK_FINE, fine), (tick, 0xC0, program, NONE))


def _with_fader(events: Rows, track: Track) -> Rows:
    """The track's gain and pan, folded into its volume and pan controllers."""
    for lane, usual, factor, offset in ((VOLUME, 100, 10 ** (track.gain / 40), 0), (PAN, 64, 1, track.pan * 64)):
        if factor != 1 or offset:
            if not ((events["lane"] == lane) & (events["start"] == 0)).any():
                events = packed.join("events", [packed.make("events", start=[0], lane=lane, value=usual), events])
            own = events["lane"] == lane
            events["value"][own] = np.round(events["value"][own] * factor + offset).clip(0, 127)
    return events
