"""A small picture of what a patch does to notes, for cards and candidates."""

import numpy as np
from pydantic import BaseModel

from apps.music import rows as packed
from apps.music.patch import Patch
from apps.music.records import Clip, Track
from apps.music.song import Song

MOST_NOTES = 400


class Sketch(BaseModel):
    """Notes are (start, length, pitch), in song time."""

    track_id: int
    name: str
    color: str
    start: int
    end: int
    added: list[list[int]]
    removed: list[list[int]]


def sketches(patch: Patch, song: Song) -> list[Sketch]:
    """One for each track that the patch touches. `song` may be the one before it or the one after."""

    def record(table: str, id: int, side: int) -> dict[str, object] | None:
        return next((change[side] or change[5 - side] for change in patch.records if change[:2] == (table, id)), None)  # type: ignore[return-value]

    found = []
    for id in sorted(patch.track_ids):
        track = Track.model_validate(own) if (own := record(Track.table, id, 3)) else song.find(Track, id)
        sides: tuple[list[packed.Rows], list[packed.Rows]] = ([], [])
        for change in (change for change in patch.rows if (change.kind, change.track_id) == ("notes", id)):
            for side, rows in enumerate((change.removed, change.added)):
                clip = (
                    Clip.model_validate(own)
                    if (own := record(Clip.table, change.clip_id, 2 + side))
                    else song.find(Clip, change.clip_id)
                )
                sides[side].append(packed.shifted(rows, clip.start - clip.offset if clip else 0))
        removed, added = (packed.in_order(packed.join("notes", side)) for side in sides)
        both = packed.join("notes", [removed, added])
        span = song.meter.cover(max(0, int(both["start"].min())), int(both["start"].max()) + 1) if len(both) else (0, 0)
        if track:
            shown = (
                rows[np.unique(np.linspace(0, len(rows) - 1, min(len(rows), MOST_NOTES)).astype(int))]
                for rows in (added, removed)
            )
            new, old = (rows[["start", "length", "pitch"]].tolist() for rows in shown)
            found.append(
                Sketch(
                    track_id=id, name=track.name, color=track.color, start=span[0], end=span[1], added=new, removed=old
                )
            )
    return found
