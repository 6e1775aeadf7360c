"""Inserting, deleting and duplicating bars across the whole song."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from apps.music import curves
from apps.music.edits.base import Edit
from apps.music.edits.clips import copied, split
from apps.music.errors import MusicError
from apps.music.records import Automation, Clip, Marker, Point
from apps.music.song import Range, Song
from apps.music.time import MAX_TICK, Meter, Tempo

P = TypeVar("P", Tempo, Meter, Marker, Point)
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
        _rearrange(song, [(0, at, 0), (at, MAX_TICK, at + length)])
        song.put(song.head.changed(meters=[dict(meter) for meter in meters]))


class DeleteBars(BarEdit):
    op: Literal["delete_bars"] = "delete_bars"

    def apply(self, song: Song) -> None:
        start, end = self.span(song)
        _rearrange(song, [(0, start, 0), (end, MAX_TICK, start)])


class DuplicateBars(BarEdit):
    """The copy goes straight after them."""

    op: Literal["duplicate_bars"] = "duplicate_bars"

    def apply(self, song: Song) -> None:
        start, end = self.span(song)
        _rearrange(song, [(0, start, 0), (start, end, start), (start, end, end), (end, MAX_TICK, 2 * end - start)])


def _rearrange(song: Song, pieces: list[Piece]) -> None:
    pieces = [piece for piece in pieces if piece[0] < piece[1]]
    for tick in sorted({edge for piece in pieces for edge in piece[:2]}):
        for clip in song.all(Clip):
            if clip.start < tick < clip.end:
                split(song, clip, tick)
    for clip in song.all(Clip):
        places = [to + clip.start - start for start, end, to in pieces if start <= clip.start < end]
        for place in places[1:]:
            copied(song, clip.changed(start=place))
        if places:
            song.put(clip.changed(start=places[0]))
        else:
            song.drop_clip(clip)

    head = song.head
    lanes = {
        name: _moved(getattr(head, name), pieces, _in_force if name in STATES else None)
        for name in (*STATES, "sections", "lyrics")
    }
    for name in ("tempos", "meters"):
        lanes[name][0] = lanes[name][0].model_copy(update={"tick": 0})
    song.put(head.changed(**lanes))
    for lane in song.all(Automation):
        song.put(lane.changed(points=curves.spliced(lane.points, pieces)))


def _in_force(points: Sequence[P], tick: int) -> P | None:
    return next((point for point in reversed(points) if point.tick <= tick), None)


def _moved(points: Sequence[P], pieces: list[Piece], carry: Callable[[Sequence[P], int], P | None] | None) -> list[P]:
    """With `carry`, each piece starts with what was in force there, unless that is in force already."""
    moved: list[P] = []
    for start, end, to in pieces:
        held = carry(points, start) if carry else None
        if held and held.tick < start and not (moved and moved[-1] == held.model_copy(update={"tick": moved[-1].tick})):
            moved.append(held.model_copy(update={"tick": to}))
        moved += [type(p)(**dict(p) | {"tick": p.tick - start + to}) for p in points if start <= p.tick < end]
    return [list(same)[-1] for _, same in groupby(moved, lambda point: point.tick)]
