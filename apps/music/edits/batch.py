"""Operations on whatever a selection picks, in the units that tools use."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from pydantic import ConfigDict, Field

from apps.music import controllers, timeline
from apps.music import rows as packed
from apps.music.articulations import Articulation
from apps.music.edits.base import Edit
from apps.music.edits.notes import Articulate, MoveNotes, NoteEdit, RemoveNotes, change_by_id
from apps.music.edits.shaping import Humanize, Legato, Quantize
from apps.music.errors import MusicError
from apps.music.records import Id, Track
from apps.music.rows import BEND, PRESSURE, RowKind, Rows
from apps.music.selection import Quarters, Selection, ticks
from apps.music.shapes import Shape, shaped
from apps.music.song import Range, Song
from apps.music.time import QUARTER, Value

CURVE_LANES = {"expression_curve": 11, "modulation_curve": 1, "pitch_bend_curve": BEND, "aftertouch_curve": PRESSURE}
MAX_POINTS = 100_000
Number = Annotated[float, Field(ge=-1e5, le=1e5)]
Points = list[Annotated[list[Number], Field(min_length=2, max_length=2)]]


class Operation(Value):
    model_config = ConfigDict(validate_by_name=True)
    op: Literal[
        "velocity_set", "velocity_scale", "velocity_humanize", "velocity_accent", "velocity_shape",
        "cc_curve", "expression_curve", "modulation_curve", "pitch_bend_curve", "aftertouch_curve", "cc_clear", "event_clear",
        "quantize", "swing", "humanize", "transpose", "legato", "articulate", "move", "delete",
    ]  # fmt: skip
    velocity: Number | None = None
    factor: Number | None = None
    offset: Number | None = None
    amount: Number | None = None
    pattern: Literal["downbeats", "backbeat", "offbeat"] | None = None
    every: Annotated[Quarters, Field(gt=0.01)] | None = None
    shape: Shape | None = None
    first: Number | None = Field(None, alias="from")
    to: Number | None = None
    min: Number | None = None
    max: Number | None = None
    peak_at: Annotated[float, Field(gt=0, lt=1)] | None = None
    cycles: Number | None = None
    phase: Number | None = None
    points: Points | None = None
    controller: Annotated[int, Field(ge=0, le=127)] | None = None
    grid: Quarters | None = None
    strength: float | None = None
    semitones: int | None = None
    articulation: Articulation | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] | None = None

    def need(self, name: str) -> float:
        if (value := getattr(self, name)) is None:
            raise MusicError(f"{self.op} needs {name}.")
        return value

    def curve(self, at: Rows, span: Range, low: float, high: float) -> Rows:
        if self.points:
            return along_points(at, self.points)
        low = next(value for value in (self.first, self.min, low) if value is not None)
        high = next(value for value in (self.to, self.max, high) if value is not None)
        shape = (
            "linear"
            if self.shape == "decrescendo" and (self.first, self.to) != (None, None)
            else self.shape or "linear"
        )
        along = (at - span[0]) / (span[1] - span[0]) if span[1] > span[0] else np.ones(len(at))
        return low + (high - low) * shaped(shape, along, self.peak_at or 0.5, self.cycles or 1, self.phase or 0)


def along_points(at: Rows, points: Points) -> Rows:
    quarters, values = np.array(sorted(points)).T
    return np.interp(at, quarters * QUARTER, values)


def draw(song: Song, track_id: int, lane: int, span: Range, values_at: Callable[[Rows], Rows]) -> int:
    """Replace a lane in a span by a curve. Returns how many events that took."""
    if (span[1] - span[0]) // controllers.STEP > MAX_POINTS:
        raise MusicError("That curve is too long. Draw it in parts.")
    timeline.clear(song, track_id, "events", span, lambda rows: rows["lane"] == lane)
    at = np.append(np.arange(span[0], span[1] - 1, controllers.STEP), span[1] - 1)
    timeline.place(song, track_id, "events", events := controllers.curve(lane, at, values_at(at)))
    return len(events)


def picked(song: Song, selection: Selection, track_id: int, kind: RowKind) -> Rows:
    """The selected rows, with any loop that holds some written out, so that each can change alone."""
    ids = selection.rows(song, track_id, kind)["id"]
    for clip in timeline.note_clips(song, track_id, selection.span(song)):
        if clip.loop and len(song.rows_by_id(kind, clip.id, ids)):
            timeline.unroll(song, clip)
    return selection.rows(song, track_id, kind)


class Batch(Edit):
    op: Literal["batch"] = "batch"
    track_ids: list[Id]
    selection: Selection
    operations: list[Operation]
    spares_drums: bool = False  # from transposition

    def apply(self, song: Song) -> str:
        answers, chosen = [], dict[int, list[int]]()  # every operation gets the notes that the first one found
        for operation in self.operations:
            on_events = operation.op.endswith(("_curve", "_clear"))
            count = sum(
                self._events(song, id, operation) if on_events else self._notes(song, id, operation, chosen)
                for id in self.track_ids
            )
            if not count:
                raise MusicError(
                    f"{operation.op} found nothing in the selection, so nothing was changed. Check it with midi_query."
                )
            answers.append(f"{operation.op}: {count} {'events' if on_events else 'notes'}.")
        return " ".join(answers)

    def _events(self, song: Song, track_id: int, op: Operation) -> int:
        if op.op.endswith("_clear"):
            events = picked(song, self.selection, track_id, "events")
            if op.controller is not None:
                events = events[events["lane"] == op.controller]
            ids = events["id"][(events["lane"] < BEND) | (op.op == "event_clear")].tolist()
            change_by_id(song, track_id, "events", ids, lambda rows: rows[:0])
            return len(ids)
        lane, span = CURVE_LANES.get(op.op) or int(op.need("controller")), self.selection.span(song)
        if op.points:
            span = (max(span[0], ticks(min(op.points)[0])), min(span[1], ticks(max(op.points)[0]) + 1))
        elif span == timeline.EVERYWHERE and (clips := timeline.note_clips(song, track_id)):
            span = (clips[0].start, max(clip.end for clip in clips))
        if span == timeline.EVERYWHERE or span[0] >= span[1]:
            return 0
        return draw(
            song, track_id, lane, span, lambda at: op.curve(at, (span[0], span[1] - 1), *packed.lane_range(lane))
        )

    def _notes(self, song: Song, track_id: int, op: Operation, chosen: dict[int, list[int]]) -> int:
        if self.spares_drums and op.op == "transpose" and song.get(Track, track_id).is_drums:
            return 0
        if track_id not in chosen:
            chosen[track_id] = picked(song, self.selection, track_id, "notes")["id"].tolist()
        if not (ids := chosen[track_id]):
            return 0
        if op.op.startswith("velocity"):
            change_by_id(
                song, track_id, "notes", ids, lambda rows: _with_velocities(rows, self._velocities(song, op, rows))
            )
        else:
            _note_edit(op, {"track_id": track_id, "ids": ids}).apply(song)
        return len(ids)

    def _velocities(self, song: Song, op: Operation, notes: Rows) -> Rows:
        old, starts = notes["velocity"].astype(float), notes["start"]
        if op.op == "velocity_set":
            return 0 * old + op.need("velocity")
        if op.op == "velocity_scale":
            return old * (1 if op.factor is None else op.factor) + (op.offset or 0)
        if op.op == "velocity_humanize":
            most = abs(round(6 if op.amount is None else op.amount))
            return old + np.random.default_rng(op.seed or 0).integers(-most, most + 1, len(old))
        if op.op == "velocity_accent":
            return old + (12 if op.amount is None else op.amount) * _accented(song, op, starts)
        span = self.selection.span(song)
        return op.curve(starts, (starts.min(), starts.max()) if span == timeline.EVERYWHERE else span, 55, 105)


def _with_velocities(notes: Rows, velocities: Rows) -> Rows:
    notes["velocity"] = np.round(velocities).clip(1, 127)
    return notes


def _accented(song: Song, op: Operation, starts: Rows) -> Rows:
    """Counted from each bar, in its own beats. A compound meter's beat is the dotted one."""
    meter, found = song.meter, []
    for start in starts.tolist():
        bar = meter.bar_at(start + QUARTER // 32)
        beat = bar.pulse
        period, phase = {"backbeat": (2 * beat, beat), "offbeat": (beat, beat // 2)}.get(
            op.pattern or "", (bar.end - bar.start, 0)
        )
        if op.every:
            period, phase = ticks(op.every), ticks(op.offset or 0)
        found.append((start - bar.start - phase + QUARTER // 32) % period <= QUARTER // 16)
    return np.array(found)


def _note_edit(op: Operation, on: dict[str, object]) -> NoteEdit:
    strength = 1 if op.strength is None else op.strength
    fields: dict[str, Callable[[], tuple[type[NoteEdit], dict[str, object]]]] = {
        "quantize": lambda: (Quantize, {"grid": ticks(op.grid or 0.25), "strength": strength}),
        "swing": lambda: (
            Quantize,
            {"grid": ticks(op.grid or 0.5), "strength": strength, "swing": op.amount or 62, "loose": True},
        ),
        "humanize": lambda: (
            Humanize,
            {
                "ticks": ticks(op.offset or 0.015),
                "velocity": round(6 if op.amount is None else op.amount),
                "seed": op.seed or 0,
            },
        ),
        "transpose": lambda: (MoveNotes, {"semitones": op.need("semitones")}),
        "move": lambda: (MoveNotes, {"ticks": ticks(op.need("offset"))}),
        "legato": lambda: (Legato, {}),
        "articulate": lambda: (Articulate, {"articulation": op.need("articulation")}),
        "delete": lambda: (RemoveNotes, {}),
    }
    kind, own = fields[op.op]()
    return kind.model_validate(on | own)
