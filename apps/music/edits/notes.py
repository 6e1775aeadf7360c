"""Edits to notes."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from apps.music import rows as packed
from apps.music import timeline
from apps.music.articulations import ARTICULATIONS, Articulation, check_playable
from apps.music.edits.base import Edit, Pitch, Velocity
from apps.music.errors import MusicError
from apps.music.records import Clip, Id, Track
from apps.music.rows import RowKind, Rows
from apps.music.score.writer import ScoreWriter
from apps.music.song import Song
from apps.music.time import Length, Offset, Tick, Value


class NewNote(Value):
    start: Tick
    length: Length
    pitch: Pitch
    velocity: Velocity = 96
    articulation: Articulation = "normal"


def note_rows(notes: Sequence[NewNote]) -> Rows:
    rows = [(0, n.start, n.length, n.pitch, n.velocity, ARTICULATIONS.index(n.articulation)) for n in notes]
    return np.array(rows, packed.NOTE)


class NoteUpdate(Value):
    id: Id
    start: Tick | None = None
    length: Length | None = None
    pitch: Pitch | None = None
    velocity: Velocity | None = None


class WriteScore(Edit):
    op: Literal["write_score"] = "write_score"
    track_id: Id
    score: str
    replace: bool = True

    def apply(self, song: Song) -> str:
        song.get(Track, self.track_id)
        return ScoreWriter(song, self.track_id, self.replace).write(self.score)


class AddNotes(Edit):
    op: Literal["add_notes"] = "add_notes"
    track_id: Id
    notes: list[NewNote]
    replace: tuple[Tick, Tick] | None = Field(
        default=None, description="First remove the notes that start in this range"
    )

    def apply(self, song: Song) -> str:
        song.get(Track, self.track_id)
        removed = timeline.clear(song, self.track_id, "notes", self.replace) if self.replace else ()
        timeline.place(song, self.track_id, "notes", note_rows(self.notes))
        return f"Wrote {len(self.notes)} notes; removed {len(removed)}."


class NoteEdit(Edit):
    """An edit to notes picked by id. In a looped clip it changes the pattern, and so every repeat."""

    track_id: Id
    ids: list[Id]

    def change(self, notes: Rows, song: Song) -> Rows:
        """The notes as they should be, in song time. Those left out are removed, and minus a note's id adds a copy."""
        raise NotImplementedError

    def apply(self, song: Song) -> None:
        change_by_id(song, self.track_id, "notes", self.ids, lambda notes: self.change(notes, song))


class RemoveNotes(NoteEdit):
    op: Literal["remove_notes"] = "remove_notes"

    def change(self, notes: Rows, song: Song) -> Rows:
        return notes[:0]


class MoveNotes(NoteEdit):
    op: Literal["move_notes"] = "move_notes"
    ticks: Offset = 0
    semitones: Annotated[int, Field(ge=-127, le=127)] = 0
    duplicate: bool = Field(default=False, description="Leave the originals where they are")

    def change(self, notes: Rows, song: Song) -> Rows:
        moved = packed.transposed(packed.shifted(notes, self.ticks), self.semitones)
        if not self.duplicate:
            return moved
        moved["id"] *= -1
        return packed.join("notes", [notes, moved])


class Articulate(NoteEdit):
    op: Literal["articulate"] = "articulate"
    articulation: Articulation

    def change(self, notes: Rows, song: Song) -> Rows:
        check_playable(song.get(Track, self.track_id), self.articulation)
        notes["articulation"] = ARTICULATIONS.index(self.articulation)
        return notes


class UpdateNotes(Edit):
    op: Literal["update_notes"] = "update_notes"
    track_id: Id
    notes: list[NoteUpdate]

    def apply(self, song: Song) -> None:
        change_by_id(song, self.track_id, "notes", [note.id for note in self.notes], self._change)

    def _change(self, notes: Rows) -> Rows:
        places = {id: index for index, id in enumerate(notes["id"].tolist())}
        for update in self.notes:
            for name, value in update:
                if value is not None:
                    notes[name][places[update.id]] = value
        return notes


def change_by_id(song: Song, track_id: int, kind: RowKind, ids: Sequence[int], change: Callable[[Rows], Rows]) -> None:
    track = song.get(Track, track_id)
    found = [
        (clip, packed.shifted(rows, clip.start - clip.offset))
        for clip in song.all(Clip, track_id)
        if len(rows := song.rows_by_id(kind, clip.id, ids))
    ]
    old = packed.in_order(packed.join(kind, (rows for _, rows in found)))
    if missing := set(ids).difference(old["id"].tolist()):
        raise MusicError(f"These {kind} are not on {track} (any more): {sorted(missing)[:10]}. Read it again.")
    new = change(old)
    loose = []
    for clip, rows in found:
        copies = new[np.isin(-new["id"], rows["id"])]
        copies["id"] = 0
        repeating = packed.starting(copies, clip.start - clip.offset, clip.end) & bool(clip.loop)
        loose.append(copies[~repeating])
        if len(pattern := copies[repeating]):
            pattern["start"] = [timeline.local_time(clip, tick) for tick in pattern["start"].tolist()]
            song.write(kind, clip.id, add=pattern)
        loose.append(timeline.replace_rows(song, clip, kind, rows, new[np.isin(new["id"], rows["id"])]))
    timeline.place(song, track_id, kind, packed.join(kind, loose))
