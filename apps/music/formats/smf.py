"""The bytes of a Standard MIDI File, read as leniently as players read them."""

import struct
from array import array
from collections import Counter
from dataclasses import dataclass, field

from apps.music.errors import MusicError
from apps.music.rows import MAX_ROWS

MAX_EVENTS = 3 * MAX_ROWS
SYSEX, META = 0xF0, 0xFF
PORT, END = 0x21, 0x2F
SYSTEM_SIZES = {0xF1: 1, 0xF2: 2, 0xF3: 1}


@dataclass
class Chunk:
    # Five numbers each: tick, port, status and two data bytes. A list would make the garbage collector crawl.
    messages: array[int] = field(default_factory=lambda: array("q"))
    extras: list[tuple[int, int, int, bytes]] = field(default_factory=list)  # tick, port, meta type or SYSEX, data
    end: int = 0


@dataclass
class Smf:
    format: int
    division: int
    chunks: list[Chunk]
    dropped: Counter[str]


def parse(data: bytes) -> Smf:
    at = data.find(b"MThd", 0, 4096)  # RMID and MacBinary put a header of their own in front
    if at < 0 or len(data) < at + 14:
        raise MusicError("This is not a MIDI file: it has no MThd header." if data else "The file is empty.")
    size, format, count, division = struct.unpack_from(">IHHH", data, at + 4)
    if not division & (0xFF if division & 0x8000 else 0x7FFF):
        raise MusicError("The MIDI file's header gives a time resolution of zero.")
    smf = Smf(format, division, [], Counter())
    at += 8 + max(size, 6)
    events = 0
    while (start := data.find(b"MTrk", at)) >= 0 and start + 8 <= len(data):
        if start > at:
            smf.dropped["unknown chunks"] += 1
        at = start + 8 + int.from_bytes(data[start + 4 : start + 8])
        chunk, used = _chunk(data[start + 8 : at], smf.dropped, MAX_EVENTS - events)
        if used is None and at > len(data):
            raise MusicError(f"The MIDI file is cut off in track {len(smf.chunks) + 1} of {count}.")
        if used is None:
            smf.dropped["incomplete events at the end of a track"] += 1
        elif data[at : at + 4] != b"MTrk":
            at = start + 8 + used  # the stated length may be wrong; the end-of-track event is not
        smf.chunks.append(chunk)
        events += len(chunk.messages) // 5 + len(chunk.extras)
    if not smf.chunks:
        raise MusicError("The MIDI file has a header but no tracks.")
    if len(smf.chunks) < count:
        smf.dropped["tracks that the header promises but the file lacks"] += count - len(smf.chunks)
    return smf


def _chunk(data: bytes, dropped: Counter[str], room: int) -> tuple[Chunk, int | None]:
    """A track's events, and how many bytes they took; None if the bytes ran out inside an event."""
    chunk = Chunk()
    at = tick = port = status = 0
    try:
        for _ in range(room):
            if at == len(data):
                return chunk, at
            if data[at] < 0x80:
                tick += data[at]
                at += 1
            else:
                delta, at = _number(data, at)
                tick += delta
            chunk.end = tick
            byte = data[at]
            if byte < SYSEX:
                if byte >= 0x80:
                    status = byte
                    at += 1
                elif not status:
                    raise MusicError("The MIDI file is damaged: a track starts with data that has no status byte.")
                wide = not 0xC0 <= status < 0xE0
                chunk.messages.extend((tick, port, status, data[at] & 0x7F, data[at + 1] & 0x7F if wide else 0))
                at += 1 + wide
            elif byte in (META, SYSEX, 0xF7):
                kind = data[at + 1] & 0x7F if byte == META else SYSEX
                size, at = _number(data, at + 1 + (byte == META))
                if kind == END:
                    return chunk, at
                if (at := at + size) > len(data):
                    return chunk, None
                if kind == PORT and size:
                    port = data[at - size]
                else:
                    chunk.extras.append((tick, port, kind, data[at - size : at]))
            else:
                dropped["system messages"] += 1
                at += 1 + SYSTEM_SIZES.get(byte, 0)
    except IndexError:
        return chunk, None
    raise MusicError(f"The MIDI file holds more than {MAX_EVENTS:,} events.")


def _number(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for index in range(at, at + 5):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise MusicError("The MIDI file is damaged: a length or a time runs on for more than four bytes.")
