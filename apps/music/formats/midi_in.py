"""Reads a MIDI file into a song, with a track for each channel of each port."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from apps.music import timeline
from apps.music.edits.tracks import AddTrack
from apps.music.encodings import encoding_of
from apps.music.errors import MusicError
from apps.music.formats import smf
from apps.music.formats.midi_channels import DRUM_CHANNEL, NOTE_ON, Channel
from apps.music.formats.reports import left_out
from apps.music.instruments import sound_name
from apps.music.keys import key_name
from apps.music.records import Marker
from apps.music.song import Song
from apps.music.time import MAX_TICK, QUARTER, Meter, Tempo

TEXT, COPYRIGHT, NAME, LYRIC, MARKER, TEMPO, METER, KEY = 1, 2, 3, 5, 6, 0x51, 0x58, 0x59
GS_DRUM_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
XG_ON = re.compile(rb"\x43.\x4c\x00\x00\x7e\x00", re.DOTALL)
RESET = re.compile(rb"\x7e.\x09|\x41.\x42\x12\x40\x00\x7f", re.DOTALL)

Extra = tuple[int, int, int, int, bytes]  # tick, chunk, port, kind, data


def read_midi(data: bytes, title: str) -> tuple[Song, list[str]]:
    file = smf.parse(data)
    # Format 2 holds sequences that play one after the other.
    shifts = [0, *accumulate(chunk.end * (file.format == 2) for chunk in file.chunks)]
    scale = QUARTER / file.division
    if file.division & 0x8000:  # SMPTE time, laid on a steady 120 bpm
        frames = 256 - (file.division >> 8)
        scale = 2 * QUARTER / ((29.97 if frames == 29 else frames) * (file.division & 0xFF))

    tables = []
    extras: list[Extra] = []
    for index, (chunk, shift) in enumerate(zip(file.chunks, shifts, strict=False)):
        table = np.array(chunk.messages, np.int64).reshape(-1, 5)
        table[:, 0] = np.round((table[:, 0] + shift) * scale)
        tables.append(np.column_stack([table, np.full(len(table), index)]))
        extras += [(round((tick + shift) * scale), index, *rest) for tick, *rest in chunk.extras]  # type: ignore[misc]
    messages = np.concatenate(tables)
    if len(messages) and messages[:, 0].max() >= MAX_TICK:
        raise MusicError(f"The MIDI file is longer than {MAX_TICK // QUARTER:,} quarter notes.")
    extras = sorted((extra for extra in extras if extra[0] < MAX_TICK), key=lambda extra: extra[0])
    end = round(max(chunk.end + shift for chunk, shift in zip(file.chunks, shifts, strict=False)) * scale)

    song = Song.new(title)
    decode = _decoder(extras)
    _read_head(song, [e for e in extras if e[3] != TEMPO or not file.division & 0x8000], decode, file.dropped)
    names = {chunk: decode(data).strip() for _, chunk, _, kind, data in reversed(extras) if kind == NAME}
    _read_tracks(song, messages, extras, names, min(end, MAX_TICK), file.dropped)
    return song, left_out(file.dropped)


def _decoder(extras: list[Extra]) -> Callable[[bytes], str]:
    encoding = encoding_of(b"\n".join(data for *_, kind, data in extras if kind <= MARKER and not data.isascii()))
    return lambda data: data.decode(encoding, "replace").replace("\0", "").removeprefix("\ufeff")[:200]


def _read_head(song: Song, extras: list[Extra], decode: Callable[[bytes], str], dropped: Counter[str]) -> None:
    lanes: dict[str, dict[int, Any]] = defaultdict(dict, tempos={0: Tempo()}, meters={0: Meter()})
    karaoke = any(kind == TEXT and data.startswith(b"@K") for *_, kind, data in extras)
    for tick, _, _, kind, data in extras:
        try:
            if kind == TEMPO:
                lanes["tempos"][tick] = Tempo(tick=tick, bpm=_bpm(int.from_bytes(data[:3])))
            elif kind == METER:
                lanes["meters"][tick] = Meter(tick=tick, numerator=data[0], denominator=2 ** data[1])
            elif kind == KEY:
                lanes["keys"][tick] = Marker(tick=tick, text=key_name(int.from_bytes(data[:1], signed=True), data[1]))
            elif kind == MARKER:
                lanes["sections"][tick] = Marker(tick=tick, text=decode(data).strip())
            elif kind == COPYRIGHT or (kind == TEXT and not karaoke):
                dropped["comments and copyright notices"] += 1
            elif kind == LYRIC or (karaoke and kind == TEXT and not data.startswith(b"@")):
                before = lanes["lyrics"][tick].text if tick in lanes["lyrics"] else ""
                text = re.sub(r"^[\\/]", "\n", decode(data)) if karaoke else decode(data)
                lanes["lyrics"][tick] = Marker(tick=tick, text=(before + text)[:200])
        except ValueError, LookupError, ZeroDivisionError:
            dropped[f"impossible { {TEMPO: 'tempos', METER: 'time signatures', KEY: 'key signatures'}[kind] }"] += 1
    points = {lane: list(by_tick.values()) for lane, by_tick in lanes.items()}
    points["tempos"] = [next(same) for _, same in groupby(points["tempos"], lambda tempo: tempo.bpm)]
    song.put(song.head.changed(**points))


def _bpm(microseconds: int) -> float:
    """The plainest number that a file would store as these microseconds."""
    exact = 60e6 / microseconds
    return next(
        (bpm for digits in range(4) if (bpm := round(exact, digits)) and abs(60e6 / bpm - microseconds) < 1), exact
    )


def _read_tracks(
    song: Song, messages: np.ndarray, extras: list[Extra], names: dict[int, str], end: int, dropped: Counter[str]
) -> None:
    standard, drums = "GS", {}
    for _, _, port, _, data in (extra for extra in extras if extra[3] == smf.SYSEX):
        if part := GS_DRUM_PART.match(data):
            block = part[1][0] & 15  # Roland numbers the parts 10, 1 to 9, 11 to 16
            drums[port * 16 + (DRUM_CHANNEL if block == 0 else block - (block <= 9))] = part[2] != b"\0"
        elif XG_ON.match(data):
            standard = "XG"
        elif not RESET.match(data):
            dropped["system-exclusive messages"] += 1

    addresses = messages[:, 1] * 16 + (messages[:, 2] & 15)
    order = np.lexsort((messages[:, 0], addresses))
    numbers, firsts = np.unique(addresses[order], return_index=True)
    parts = []
    for address, own in zip(numbers.tolist(), np.split(messages[order], firsts[1:]), strict=False):
        own[:, 2] &= 0xF0
        if len(chunks := own[(own[:, 2] == NOTE_ON) & (own[:, 4] > 0), 5]):
            parts.append((int(chunks.min()), address, own))
    shared = Counter(chunk for chunk, *_ in parts)
    for chunk, address, own in sorted(parts, key=lambda part: part[:2]):
        channel = Channel(drums.get(address, address % 16 == DRUM_CHANNEL), standard)
        channel.read(zip(*own[:, [0, 2, 3, 4]].T.tolist(), strict=True), end)
        sound = channel.instrument
        name = (shared[chunk] == 1 and names.get(chunk)) or sound_name(sound.bank, sound.program)
        track = AddTrack(name=name, instrument=sound).add(song)
        timeline.fill(song, track.id, *channel.rows())
