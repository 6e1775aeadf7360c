"""A small picture of what a patch does to notes, for cards and candidates."""

import numpy as np
from pydantic import BaseModel

from apps.music import rows as packed
from apps.music import timeline
from apps.music.patch import Patch, RowsChange
from apps.music.records import Clip, Record, Track
from apps.music.rows import Rows
from apps.music.song import Song

MOST_NOTES = 400
PLACING = ("track_id", "start", "length", "offset", "loop", "mute")


class Sketch(BaseModel):
    """Notes are (start, length, pitch), in song time. A change to the track's sound has no notes, and ends at 0."""

    track_id: int
    name: str
    color: str
    start: int
    end: int
    bars: list[int]  # first and last
    added: list[list[int]]
    removed: list[list[int]]


def _sides[R: Record](kind: type[R], id: int, patch: Patch, song: Song) -> list[R | None]:
    """A record before and after a patch. On a side where it does not exist, the other stands in."""
    for change in patch.records:
        if (change.table, change.id) == (kind.table, id):
            return [
                kind.model_validate(side) for side in (change.before or change.after, change.after or change.before)
            ]
    return [song.find(kind, id)] * 2


def in_song_time(change: RowsChange, patch: Patch, song: Song) -> list[Rows]:
    """The removed rows and the added ones."""
    sides = zip((change.removed, change.added), _sides(Clip, change.clip_id, patch, song), strict=True)
    return [packed.shifted(rows, clip.start - clip.offset if clip else 0) for rows, clip in sides]


def sketches(patch: Patch, song: Song) -> list[Sketch]:
    """One for each track that the patch touches. `song` may be the one before it or the one after."""
    tracks = (_sides(Track, id, patch, song)[1] for id in sorted(patch.track_ids))
    return [_sketch(track, patch, song) for track in tracks if track]


def _sketch(track: Track, patch: Patch, song: Song) -> Sketch:
    pairs = [in_song_time(c, patch, song) for c in patch.rows if (c.kind, c.track_id) == ("notes", track.id)]
    starts = [rows["start"] for c in patch.rows if c.track_id == track.id for rows in in_song_time(c, patch, song)]
    for change in patch.records if not starts else ():  # clips that moved, and took their notes along
        old, new = change.before or {}, change.after or {}
        if change.table == Clip.table and (any(old.get(name) != new.get(name) for name in PLACING) or new["audio"]):
            clips = [Clip.model_validate(side) if side.get("track_id") == track.id else None for side in (old, new)]
            pairs.append(
                [timeline.visible(song, c, "notes") if c and not c.mute else packed.join("notes", []) for c in clips]
            )
            starts += [np.array([clip.start, clip.end - 1]) for clip in clips if clip]
    ticks = np.concatenate([np.zeros(0, int), *starts]).clip(0)
    start, end = song.meter.cover(int(ticks.min()), int(ticks.max()) + 1) if len(ticks) else (0, 0)
    removed, added = (_thinned(packed.join("notes", (pair[side] for pair in pairs))) for side in range(2))
    bars = [song.meter.bar_at(tick).number for tick in (start, max(start, end - 1))]
    return Sketch(
        track_id=track.id,
        name=track.name,
        color=track.color,
        start=start,
        end=end,
        bars=bars,
        added=added,
        removed=removed,
    )


def _thinned(notes: Rows) -> list[list[int]]:
    kept = np.linspace(0, len(notes) - 1, min(len(notes), MOST_NOTES)).astype(int)
    return packed.in_order(notes)[kept][["start", "length", "pitch"]].tolist()
