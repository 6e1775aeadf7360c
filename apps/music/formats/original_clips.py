"""The original ATRI's notes and events. It played controller events as the corners of ramps, so those are drawn out."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from apps.music import rows as packed
from apps.music.errors import MusicError
from apps.music.formats import original_schema as old
from apps.music.records import Clip
from apps.music.rows import BEND, KEY_PRESSURE, MAX_ROWS, PRESSURE, PROGRAM, Rows
from apps.music.selection import ticks
from apps.music.song import Song
from apps.music.time import MAX_TICK, QUARTER

STEP, MOST_STEPS = QUARTER // 64, 4096
SWITCHES = {0, 6, 32, 38, *range(64, 70), *range(96, 102), *range(120, 128), PROGRAM}  # a ramp would be wrong for these
LANES = {"pitchbend": BEND, "programchange": PROGRAM, "channelpressure": PRESSURE, "aftertouch": PRESSURE}
OF_KEYS = ("polyphonickeypressure", "polypressure", "polyaftertouch")


def bowed(
    along: NDArray[np.float64], first: float, last: float, amount: float, span: tuple[float, float]
) -> NDArray[np.float64]:
    return (first + (last - first) * along + 4 * along * (1 - along) * amount * (span[1] - span[0])).clip(*span)


def add_clips(song: Song, track_id: int, clips: list[old.Clip], dropped: Counter[str]) -> None:
    lanes: dict[int, list[tuple[int, old.Event]]] = defaultdict(list)
    made = []
    for clip in clips:
        notes, start = [*clip.notes, *_paired(clip)], ticks(clip.start)
        ends = [clip.duration, 0.25, *(note.start + note.duration for note in notes)]
        length = max([ticks(max(ends)), *(ticks(event.start) + 1 for event in clip.events)])
        made.append(song.put(Clip(id=song.new_ids(), track_id=track_id, name=clip.name, start=start, length=length)))
        rows = packed.make(
            "notes",
            start=[ticks(note.start) for note in notes],
            length=[max(1, ticks(note.duration)) for note in notes],
            pitch=np.clip([note.pitch for note in notes], 0, 127),
            velocity=np.clip([note.velocity for note in notes], 1, 127),
        )
        song.write("notes", made[-1].id, add=rows)
        for event in clip.events:
            kind, key, controller = event.type.replace("_", ""), event.pitch % 128, event.controller % 128
            if kind in ("sysex", "systemexclusive"):
                dropped["system-exclusive messages"] += 1
            elif kind not in ("noteon", "noteoff", "allnotesoff"):
                lane = KEY_PRESSURE + key if kind in OF_KEYS else LANES.get(kind, controller)
                lanes[lane].append((start + ticks(event.start), event))
    for lane, corners in lanes.items():
        rest = _ramps(lane, sorted(corners, key=lambda corner: corner[0]), [clip.start for clip in made])
        for own in made:
            inside = packed.starting(rest, own.start, own.end)
            song.write("events", own.id, add=packed.shifted(rest[inside], -own.start))
            rest = rest[~inside]
        if song.counters.item > 3 * MAX_ROWS:
            raise MusicError(f"It holds more than {3 * MAX_ROWS:,} notes and events.")


def _paired(clip: old.Clip) -> list[old.Note]:
    """Notes that were written as an on and an off."""
    notes: list[old.Note] = []
    held: dict[int, old.Note] = {}
    for event in sorted(clip.events, key=lambda event: event.start):
        kind = event.type.replace("_", "")
        for key in list(held) if kind == "allnotesoff" else [event.pitch] * (kind in ("noteon", "noteoff")):
            if note := held.pop(key, None):
                note.duration = event.start - note.start
        if kind == "noteon" and event.velocity:
            length = max(clip.duration - event.start, 0.25)
            notes.append(old.Note(pitch=event.pitch, start=event.start, duration=length, velocity=event.velocity))
            held[event.pitch] = notes[-1]
    return notes


def _ramps(lane: int, corners: list[tuple[int, old.Event]], clip_starts: list[int]) -> Rows:
    """A ramp that crosses a gap between clips is picked up where the next begins."""
    span = (0, 127) if lane == PROGRAM else packed.lane_range(lane)
    times, values, count = [], [], 0
    for (tick, event), (end, following) in pairwise([*corners, (corners[-1][0], corners[-1][1])]):
        along = (
            np.arange(tick, end, max(STEP, (end - tick) // MOST_STEPS))
            if lane not in SWITCHES and end > tick
            else np.array([tick])
        )
        entries = [start for start in clip_starts if tick < start < end and lane not in SWITCHES]
        along = np.union1d(along, entries).astype(int)
        heights = np.round(bowed((along - tick) / max(end - tick, 1), event.value, following.value, event.curve, span))
        kept = (np.diff(heights, prepend=np.inf) != 0) | np.isin(along, entries)
        times.append(along[kept])
        values.append(heights[kept])
        if (count := count + len(times[-1])) > 2 * MAX_ROWS:
            raise MusicError(f"Its ramps make more than {2 * MAX_ROWS:,} events.")
    return packed.make("events", start=np.concatenate(times).clip(0, MAX_TICK), lane=lane, value=np.concatenate(values))
