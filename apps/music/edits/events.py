"""Edits to controller events."""

from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from apps.music import controllers, timeline
from apps.music import rows as packed
from apps.music.edits.base import Edit
from apps.music.edits.notes import change_by_id
from apps.music.errors import MusicError
from apps.music.records import Id, Track
from apps.music.rows import KEY_PRESSURE, PROGRAM, Rows
from apps.music.song import Song
from apps.music.time import Tick, Value


def _is_lane(lane: int) -> int:
    if not (0 <= lane <= PROGRAM or KEY_PRESSURE <= lane < KEY_PRESSURE + 128):
        raise ValueError("is not a lane")
    return lane


Lane = Annotated[
    int,
    AfterValidator(_is_lane),
    Field(description="0 to 127 a controller, 128 bend, 129 pressure, 130 program, 256 plus a key that key's pressure"),
]


class NewEvent(Value):
    start: Tick
    lane: Lane
    value: Id


def event_rows(events: list[NewEvent]) -> Rows:
    for event in events:
        low, high = packed.lane_range(event.lane)
        if not low <= event.value <= high:
            raise MusicError(f"{packed.lane_name(event.lane)} takes values from {low} to {high}, not {event.value}.")
    return np.array([(0, event.start, event.lane, event.value) for event in events], packed.EVENT)


class AddEvents(Edit):
    op: Literal["add_events"] = "add_events"
    track_id: Id
    events: list[NewEvent]

    def apply(self, song: Song) -> None:
        timeline.place(song, self.track_id, "events", event_rows(self.events))


class RemoveEvents(Edit):
    op: Literal["remove_events"] = "remove_events"
    track_id: Id
    ids: list[Id]

    def apply(self, song: Song) -> None:
        change_by_id(song, self.track_id, "events", self.ids, lambda events: events[:0])


class DrawEvents(Edit):
    """Replaces a lane within a range by straight lines through some points. With no points, it clears the range."""

    op: Literal["draw_events"] = "draw_events"
    track_id: Id
    lane: Lane
    start: Tick
    end: Tick
    points: list[tuple[Tick, float]] = []

    def apply(self, song: Song) -> None:
        song.get(Track, self.track_id)
        timeline.clear(song, self.track_id, "events", (self.start, self.end), lambda rows: rows["lane"] == self.lane)
        if self.points and self.start < self.end:
            corners, values = np.array(sorted(self.points)).T
            ticks = np.union1d(
                np.arange(self.start, self.end, controllers.STEP), corners.clip(self.start, self.end - 1)
            )
            timeline.place(
                song, self.track_id, "events", controllers.curve(self.lane, ticks, np.interp(ticks, corners, values))
            )
