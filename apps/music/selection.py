"""Picking notes and events, in the units that tools use: bars from 1, or quarter notes from 0."""

from typing import Annotated

import numpy as np
from pydantic import Field

from apps.music import timeline
from apps.music.errors import MusicError
from apps.music.records import Clip, Id, Track
from apps.music.rows import RowKind, Rows, join
from apps.music.song import Range, Song
from apps.music.time import MAX_TICK, QUARTER, Value

Quarters = Annotated[float, Field(ge=0, le=MAX_TICK // QUARTER)]
Pair = Field(min_length=2, max_length=2)


def ticks(quarters: float) -> int:
    return round(quarters * QUARTER)


class Selection(Value):
    """All given keys must match. Times test where a note starts."""

    track_ids: list[Id] | None = None
    bars: Annotated[list[Annotated[int, Field(ge=1, le=999_999)]], Pair] | None = Field(
        None, description="[first, last]"
    )
    range: Annotated[list[Quarters], Pair] | None = Field(None, description="[start, end) in quarter notes from 0")
    pitch_range: Annotated[list[int], Pair] | None = None
    clip_ids: list[Id] | None = None
    note_ids: list[Id] | None = None
    event_ids: list[Id] | None = None
    controllers: list[int] | None = None

    def tracks(self, song: Song, track_id: int | None = None) -> list[Track]:
        ids = self.track_ids if track_id is None else [track_id]
        return (
            [track for track in song.tracks if track.id > 0]
            if ids is None
            else [song.get(Track, id) for id in dict.fromkeys(ids)]
        )

    def span(self, song: Song) -> Range:
        for name in ("bars", "range", "pitch_range"):
            if (pair := getattr(self, name)) and pair[0] > pair[1]:
                raise MusicError(f"{name} runs backwards. Write {pair[::-1]}.")
        start, end = map(ticks, self.range) if self.range else timeline.EVERYWHERE
        if self.bars:
            start, end = max(start, song.meter.bar(self.bars[0]).start), min(end, song.meter.bar(self.bars[1]).end)
        return min(start, end), end

    def rows(self, song: Song, track_id: int, kind: RowKind) -> Rows:
        span = self.span(song)
        if self.clip_ids is None:
            rows = timeline.read(song, track_id, kind, span)
        else:
            clips = [song.get(Clip, id) for id in dict.fromkeys(self.clip_ids)]
            rows = join(kind, (timeline.visible(song, clip, kind, span) for clip in clips if clip.track_id == track_id))
        wanted = {"id": self.note_ids} if kind == "notes" else {"id": self.event_ids, "lane": self.controllers}
        for column, values in wanted.items():
            if values is not None:
                rows = rows[np.isin(rows[column], values)]
        if kind == "notes" and self.pitch_range:
            rows = rows[(rows["pitch"] >= self.pitch_range[0]) & (rows["pitch"] <= self.pitch_range[1])]
        return rows
