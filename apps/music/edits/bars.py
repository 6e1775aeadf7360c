"""Inserting, deleting and duplicating bars across the whole song."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from apps.music import curves, timeline
from apps.music import rows as packed
from apps.music.edits.base import Edit
from apps.music.edits.clips import JoinClips, copied, split
from apps.music.errors import MusicError
from apps.music.records import Automation, Clip, Marker, Point
from apps.music.rows import BEND, SUSTAIN, Rows
from apps.music.song import Range, Song
from apps.music.time import MAX_TICK, QUARTER, Meter, Tempo

Piece = tuple[int, int, int]  # a range of the old song, and where it starts in the new one
STATES = ("tempos", "meters", "keys", "chords")  # each holds until the next; the other lanes only mark a place


class BarEdit(Edit):
    bar: Annotated[int, Field(ge=1, le=999_999)]
    count: Annotated[int, Field(ge=1, le=9_999)] = 1

    def span(self, song: Song) -> Range:
        start, end = song.meter.bar(self.bar).start, song.meter.bar(self.bar + self.count - 1).end
        if end >= MAX_TICK:
            raise MusicError("Those bars lie beyond the longest song.")
        return start, end


class InsertBars(BarEdit):
    """Empty bars before `bar`, in its meter."""

    op: Literal["insert_bars"] = "insert_bars"

    def apply(self, song: Song) -> None:
        bar = song.meter.bar(self.bar)
        at, length = bar.start, self.count * song.meter.full_length(bar.start)
        self.span(song)
        meters = [m if m.tick <= at else m.model_copy(update={"tick": m.tick + length}) for m in song.head.meters]
        _strike_again(song, at)
        _rearrange(song, [(0, at, 0), (at, MAX_TICK, at + length)])
        song.put(song.head.changed(meters=[dict(meter) for meter in meters]))


class DeleteBars(BarEdit):
    op: Literal["delete_bars"] = "delete_bars"

    def apply(self, song: Song) -> None:
        start, end = self.span(song)
        held = _hold(song, start, lambda ends: start - np.minimum(ends, end))
        _rearrange(song, [(0, start, 0), (end, MAX_TICK, start)], held)


class DuplicateBars(BarEdit):
    """The copy goes straight after them."""

    op: Literal["duplicate_bars"] = "duplicate_bars"

    def apply(self, song: Song) -> None:
        start, end = self.span(song)
        held = _hold(song, start, lambda ends: (ends >= end) * (end - start)) | _hold(song, end, np.zeros_like)
        _rearrange(
            song, [(0, start, 0), (start, end, start), (start, end, end), (end, MAX_TICK, 2 * end - start)], held
        )


def _held_over(song: Song, tick: int) -> Iterator[tuple[Clip, Rows, NDArray[np.int32]]]:
    """The notes that sound across a place, clip by clip in local time, with where they end in the song."""
    for clip in song.all(Clip):
        if clip.start < tick < clip.end and not clip.loop:
            notes = song.rows("notes", clip.id, (clip.offset, clip.offset + tick - clip.start))
            ends = packed.ends(notes) + clip.start - clip.offset
            if (ends > tick).any():
                yield clip, notes[ends > tick], ends[ends > tick]


def _hold(song: Song, tick: int, gain: Callable[[NDArray[np.int32]], ArrayLike]) -> set[int]:
    """Lengthen the notes that sound across a place. Returns their clips."""
    clips = set()
    for clip, notes, ends in _held_over(song, tick):
        longer = notes.copy()
        longer["length"] += gain(ends)
        song.write("notes", clip.id, remove=notes, add=longer)
        clips.add(clip.id)
    return clips


def _strike_again(song: Song, tick: int) -> None:
    """A note with an eighth or more to go is struck again there."""
    for clip, notes, ends in _held_over(song, tick):
        notes["id"], notes["start"], notes["length"] = 0, clip.offset + tick - clip.start, ends - tick
        song.write("notes", clip.id, add=notes[notes["length"] >= QUARTER // 2])


def _rearrange(song: Song, pieces: list[Piece], whole: Container[int] = ()) -> None:
    """The clips in `whole` are joined again afterwards."""
    pieces = [piece for piece in pieces if piece[0] < piece[1]]
    first = min((min(start, to) for start, _, to in pieces if start != to), default=MAX_TICK)
    song.shifted_from = first if song.shifted_from is None else min(first, song.shifted_from)
    events = {track.id: timeline.read(song, track.id, "events") for track in song.tracks}
    for clip in song.all(Clip):
        parts = _place(song, clip, pieces)
        if clip.id in whole:
            JoinClips(ids=parts).apply(song)
    for (track_id, old), (start, _, to) in product(events.items(), pieces):
        if len(old):
            _carry_controllers(song, track_id, old[old["start"] <= start], to)

    head = song.head.changed(tempos=_ramps_cut(song.head.tempos, pieces))
    lanes = {
        name: _moved(getattr(head, name), pieces, _in_force if name in STATES else None)
        for name in (*STATES, "sections", "lyrics")
    }
    for name in ("tempos", "meters"):
        lanes[name][0] = lanes[name][0].model_copy(update={"tick": 0})
    song.put(head.changed(**lanes))
    for lane in song.all(Automation):
        song.put(lane.changed(points=curves.spliced(lane.points, pieces)))


def _place(song: Song, clip: Clip, pieces: list[Piece]) -> list[int]:
    """Cut a clip at the pieces' edges and move its parts with them. Returns the parts."""
    parts, placed = [clip], []
    for tick in sorted({edge for piece in pieces for edge in piece[:2] if clip.start < edge < clip.end}):
        parts[-1:] = split(song, parts[-1], tick)
    for part in parts:
        places = [to + part.start - start for start, end, to in pieces if start <= part.start < end]
        placed += [copied(song, part.changed(start=place)).id for place in places[1:]]
        if places:
            placed.append(song.put(part.changed(start=places[0])).id)
        else:
            song.drop_clip(part)
    return placed


def _carry_controllers(song: Song, track_id: int, past: Rows, tick: int) -> None:
    """Put in force at a tick what the `past` events had left in force. A pedal or bend that they never set is at rest."""
    now = dict(timeline.read(song, track_id, "events", (0, tick + 1))[["lane", "value"]].tolist())
    wanted = dict.fromkeys(now.keys() & {SUSTAIN, BEND}, 0) | dict(past[["lane", "value"]].tolist())
    changes = {lane: value for lane, value in wanted.items() if now.get(lane) != value}
    if changes and (song.end > tick or SUSTAIN in changes):
        rows = packed.make("events", start=[tick] * len(changes), lane=list(changes), value=list(changes.values()))
        timeline.place(song, track_id, "events", rows)


def _ramps_cut(tempos: Sequence[Tempo], pieces: list[Piece]) -> list[Tempo]:
    """The same tempo curve, with a point on either side of each cut through a ramp."""
    points = {tempo.tick: tempo for tempo in tempos}
    for tempo, following in pairwise(tempos):
        for edge in {
            edge for piece in pieces for edge in piece[:2] if tempo.ramp and tempo.tick < edge <= following.tick
        }:
            bpm = float(np.interp(edge, [tempo.tick, following.tick], [tempo.bpm, following.bpm]))
            points.setdefault(edge - 1, Tempo(tick=edge - 1, bpm=bpm))
            points.setdefault(edge, Tempo(tick=edge, bpm=bpm, ramp=True))
    return [points[tick] for tick in sorted(points)]


def _in_force[P: (Tempo, Meter, Marker, Point)](points: Sequence[P], tick: int) -> P | None:
    return next((point for point in reversed(points) if point.tick <= tick), None)


def _moved[P: (Tempo, Meter, Marker, Point)](
    points: Sequence[P], pieces: list[Piece], carry: Callable[[Sequence[P], int], P | None] | None
) -> list[P]:
    """With `carry`, each piece starts with what was in force there, unless that is in force already."""
    moved: list[P] = []
    for start, end, to in pieces:
        held = carry(points, start) if carry else None
        if held and held.tick < start and not (moved and moved[-1] == held.model_copy(update={"tick": moved[-1].tick})):
            moved.append(held.model_copy(update={"tick": to}))
        moved += [type(p)(**dict(p) | {"tick": p.tick - start + to}) for p in points if start <= p.tick < end]
    return [list(same)[-1] for _, same in groupby(moved, lambda point: point.tick)]
