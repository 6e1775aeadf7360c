"""Edits that reshape the timing and weight of notes."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from apps.music import rows as packed
from apps.music.edits.notes import NoteEdit
from apps.music.rows import Rows
from apps.music.song import Song
from apps.music.time import QUARTER, WHOLE, Offset

SHORTEST = QUARTER // 32
Grid = Annotated[int, Field(ge=QUARTER // 64, le=4 * WHOLE)]
Swing = Annotated[
    float, Field(ge=25, le=90, description="The percentage that the first of each pair takes; 50 is straight")
]


class ResizeNotes(NoteEdit):
    op: Literal["resize_notes"] = "resize_notes"
    edge: Literal["start", "end"] = "end"
    ticks: Offset

    def change(self, notes: Rows, song: Song) -> Rows:
        shortest = np.minimum(notes["length"], SHORTEST)
        if self.edge == "end":
            notes["length"] = np.maximum(notes["length"] + self.ticks, shortest)
        else:
            move = np.clip(self.ticks, -notes["start"], notes["length"] - shortest)
            notes["start"] += move
            notes["length"] -= move
        return notes


class Quantize(NoteEdit):
    """The grid starts afresh in each bar."""

    op: Literal["quantize"] = "quantize"
    grid: Grid = QUARTER // 4
    strength: Annotated[float, Field(ge=0, le=1)] = 1
    swing: Swing = 50
    loose: bool = Field(
        default=False, description="Only swing: bend time within each pair, and pull nothing to the grid"
    )

    def change(self, notes: Rows, song: Song) -> Rows:
        starts = notes["start"]
        bar_starts, bar_ends = song.meter.edges_at(starts)
        pairs = bar_starts + (starts - bar_starts) // (2 * self.grid) * (2 * self.grid)
        lines = np.minimum([pairs, pairs + round(2 * self.grid * self.swing / 100), pairs + 2 * self.grid], bar_ends)
        nearest = np.choose(np.abs(lines - starts).argmin(0), lines)
        if self.loose:
            nearest = pairs + np.interp(
                starts - pairs, [0, self.grid, 2 * self.grid], [0, self.grid * self.swing / 50, 2 * self.grid]
            )
            nearest = np.where(pairs + 2 * self.grid > bar_ends, starts, nearest)
        notes["start"] = np.round(starts + (nearest - starts) * self.strength)
        return notes


class Humanize(NoteEdit):
    op: Literal["humanize"] = "humanize"
    ticks: Annotated[int, Field(ge=0, le=QUARTER)] = QUARTER // 64
    velocity: Annotated[int, Field(ge=0, le=64)] = 6
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0

    def change(self, notes: Rows, song: Song) -> Rows:
        random = np.random.default_rng(self.seed)
        late, louder = (
            np.round(random.triangular(-1, 0, 1, len(notes)) * most) for most in (self.ticks, self.velocity)
        )
        # Never across a bar line: a downbeat that came early would fall out of its bar, its clip and its loop.
        first, end = song.meter.edges_at(notes["start"])
        last = song.meter.edges_at(packed.ends(notes) - 1)[1]
        notes["start"] = (notes["start"] + late).clip(first, end - 1)
        notes["length"] = np.minimum(notes["length"], last - notes["start"])
        notes["velocity"] = (notes["velocity"] + louder).clip(1, 127)
        return notes


class Legato(NoteEdit):
    """Each note lasts until the next one starts. Notes struck almost together count as one chord."""

    op: Literal["legato"] = "legato"

    def change(self, notes: Rows, song: Song) -> Rows:
        starts = np.append(notes["start"], 0)
        following = np.searchsorted(notes["start"], notes["start"] + 2 * SHORTEST)
        notes["length"] = np.where(following < len(notes), starts[following], packed.ends(notes)) - notes["start"]
        return notes
