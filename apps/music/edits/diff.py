"""Exact changes to single notes and events, in the units that tools use."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from apps.music.edits.base import Edit, Pitch, Velocity
from apps.music.edits.batch import CURVE_LANES, Batch, Operation, Points, picked
from apps.music.edits.events import AddEvents, NewEvent, event_rows
from apps.music.edits.notes import AddNotes, NewNote, NoteUpdate, UpdateNotes, change_by_id
from apps.music.errors import MusicError
from apps.music.records import Id, Track
from apps.music.rows import BEND, KEY_PRESSURE, PRESSURE, PROGRAM, RowKind, Rows
from apps.music.selection import Quarters, Selection, ticks
from apps.music.song import Song
from apps.music.time import Value

EVENT_LANES = {"pitch_bend": BEND, "channel_pressure": PRESSURE, "program_change": PROGRAM}
LOOSE = 0.05  # how far a played note may lie from where it is asked for
NEAR = 0.002  # quarter notes; listings round to a thousandth


class Change(Value):
    op: Literal[
        "add_note", "update_note", "delete_note", "add_event", "update_event", "delete_event",
        "cc_curve", "pitch_bend_curve", "aftertouch_curve", "velocity_curve",
    ]  # fmt: skip
    id: Id | None = None
    pitch: Pitch | None = None
    start: Quarters | None = None
    duration: Annotated[Quarters, Field(gt=0)] | None = None
    velocity: Velocity | None = None
    event_type: (
        Literal["control_change", "pitch_bend", "channel_pressure", "polyphonic_key_pressure", "program_change"] | None
    ) = None
    controller: Annotated[int, Field(ge=0, le=127)] | None = None
    value: Id | None = None
    points: Points | None = None

    def need(self, *names: str) -> None:
        if missing := [name for name in names if getattr(self, name) is None]:
            raise MusicError(f"{self.op} needs {' and '.join(missing)}.")

    @property
    def lane(self) -> int | None:
        if self.event_type == "polyphonic_key_pressure":
            self.need("pitch")
            return KEY_PRESSURE + (self.pitch or 0)
        return EVENT_LANES.get(self.event_type or "", self.controller)


class Diff(Edit):
    op: Literal["diff"] = "diff"
    track_id: Id
    changes: list[Change]

    def apply(self, song: Song) -> str:
        song.get(Track, self.track_id)
        for number, change in enumerate(self.changes, 1):
            try:
                self._apply(song, change)
            except MusicError as error:
                raise MusicError(f"Operation {number}: {error}") from None
        return f"Operations applied: {len(self.changes)}."

    def _apply(self, song: Song, change: Change) -> None:
        id, start = self.track_id, None if change.start is None else ticks(change.start)
        length = change.duration and max(1, ticks(change.duration))
        if change.op == "add_note":
            change.need("pitch", "start", "duration")
            AddNotes(
                track_id=id,
                notes=[NewNote(start=start, length=length, pitch=change.pitch, velocity=change.velocity or 96)],
            ).apply(song)
        elif change.op == "add_event":
            change.need("start", "value", *["controller"] * (change.lane is None))
            AddEvents(track_id=id, events=[NewEvent(start=start, lane=change.lane, value=change.value)]).apply(song)
        elif change.op == "update_note":
            place = {} if change.id is None else {"start": start, "pitch": change.pitch}
            found = self._matches(song, change, "notes")["id"].tolist()
            UpdateNotes(
                track_id=id,
                notes=[NoteUpdate(id=each, length=length, velocity=change.velocity, **place) for each in found],
            ).apply(song)
        elif change.op == "update_event":
            change_by_id(
                song,
                id,
                "events",
                self._matches(song, change, "events")["id"].tolist(),
                lambda rows: _updated(rows, change),
            )
        elif change.op.startswith("delete"):
            kind: RowKind = "notes" if change.op == "delete_note" else "events"
            change_by_id(song, id, kind, self._matches(song, change, kind)["id"].tolist(), lambda rows: rows[:0])
        else:
            change.need("points")
            times = [point[0] for point in change.points or [[0]]]
            name = change.op if change.op in (*CURVE_LANES, "cc_curve") else "velocity_shape"
            operation = Operation.model_validate({"op": name, "points": change.points, "controller": change.controller})
            Batch(
                track_ids=[id], selection=Selection(range=[min(times), max(times) + NEAR]), operations=[operation]
            ).apply(song)

    def _matches(self, song: Song, change: Change, kind: RowKind) -> Rows:
        """By id, or else by start and by pitch or lane."""
        if change.id is not None:
            rows = Selection(note_ids=[change.id], event_ids=[change.id]).rows(song, self.track_id, kind)[:1]
        else:
            change.need("start")
            pitches, start = None if change.pitch is None else [change.pitch] * 2, change.start or 0
            lanes = None if kind == "notes" or change.lane is None else [change.lane]
            for slack in (NEAR, LOOSE):
                near = Selection(range=[max(0.0, start - slack), start + slack], pitch_range=pitches, controllers=lanes)
                if len(rows := picked(song, near, self.track_id, kind)) or kind == "events":
                    break
        if not len(rows):
            raise MusicError(f"{change.op} matches nothing. List the {kind} with midi_inspect, and give an id.")
        return rows


def _updated(events: Rows, change: Change) -> Rows:
    start = None if change.id is None or change.start is None else ticks(change.start)
    new = event_rows(
        [
            NewEvent(
                start=old_start if start is None else start,
                lane=lane,
                value=value if change.value is None else change.value,
            )
            for _, old_start, lane, value in events.tolist()
        ]
    )
    new["id"] = np.asarray(events["id"])
    return new
