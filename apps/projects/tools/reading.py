from typing import Annotated, Literal

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import tool
from apps.core.tooling import Call
from apps.music import rows as packed
from apps.music import summary
from apps.music.articulations import ARTICULATIONS
from apps.music.records import Clip, Track
from apps.music.score.reader import read_bars
from apps.music.selection import Selection
from apps.music.song import Song
from apps.music.time import QUARTER
from apps.projects.tools.session import TrackId, current, read, saw

PAGE, MOST_TRACKS = 6000, 40  # on a page of score text: characters, and tracks


@tool()
def midi_query(
    call: Call,
    track_id: TrackId | None = None,
    selection: Selection | None = None,
    include: Annotated[
        list[Literal["tracks", "clips", "notes", "velocity", "events", "controllers"]] | None,
        Field(description="Default: all but clips"),
    ] = None,
) -> str:
    """Summarise the song, or part of it: tempo, meter, sections, and each track's sound, bars, range and controllers."""
    song, selection = read(call, whole=True), selection or Selection()
    meter, span, wanted = song.meter, selection.span(song), set(include or ["notes", "events"])
    lines, total = [], 0
    for track in selection.tracks(song, track_id):
        notes, events = (selection.rows(song, track.id, kind) for kind in packed.DTYPES)
        total += len(notes)
        lines.append(summary.describe_track(track))
        if wanted - {"tracks", "clips"}:
            lines[-1] += f": {summary.describe_content(song, track, meter, span, notes, events)}"
        if "clips" in wanted:
            clips = [clip for clip in song.all(Clip, track.id) if clip.start < span[1] and clip.end > span[0]]
            lines.append(
                f"  clips: {summary.few((summary.describe_clip(clip, meter) for clip in clips), 40) or 'none'}"
            )
    return "\n".join([summary.describe_head(song), *lines, f"{total} notes in all." if lines else "No tracks yet."])


@tool()
def midi_inspect(
    call: Call,
    track_id: TrackId | None = None,
    selection: Selection | None = None,
    include: Annotated[
        list[Literal["notes", "events"]] | None, Field(description="List these with their ids instead")
    ] = None,
    limit: Annotated[int, Field(ge=1, le=500)] = 120,
    offset: Annotated[int, Field(ge=0)] = 0,
) -> str:
    """Read notes as score text, a page at a time, which midi_write takes back. limit and offset page a list."""
    revision, song, selection = current(call).revision, read(call, whole=True), selection or Selection()
    if not (tracks := selection.tracks(song, track_id)):
        raise RefusedError("The song has no tracks yet.")
    tracks, others = (tracks, []) if include else (tracks[:MOST_TRACKS], tracks[MOST_TRACKS:])
    saw(call, revision, [track.id for track in tracks])
    if include:
        return _listing(song, tracks, selection, include, limit, offset)
    pages, room = [], max(PAGE // len(tracks), 400)
    for track in tracks:
        notes, events = (selection.rows(song, track.id, kind) for kind in packed.DTYPES)
        text, rest = read_bars(notes, song.meter, track.is_drums, room)
        pages += [f"// {summary.describe_track(track)}", text or "// no notes"]
        if unsaid := summary.few(
            ["controller events"] * bool(len(events)) + ["articulations"] * bool(notes["articulation"].any())
        ):
            pages.append(f'// Not shown: {unsaid}. include ["notes", "events"] lists them.')
        if rest:
            last = song.meter.bar_at(int(notes["start"].max())).number
            pages.append(f'// More: track_id {track.id}, selection {{"bars": [{rest}, {last}]}}')
    if others:
        pages.append(f'// More: selection {{"track_ids": {[track.id for track in others]}}}')
    return "\n".join(pages)


def _listing(
    song: Song, tracks: list[Track], selection: Selection, kinds: list[packed.RowKind], limit: int, offset: int
) -> str:
    found = [
        (track.id, kind, selection.rows(song, track.id, kind)) for track in tracks for kind in dict.fromkeys(kinds)
    ]
    total = sum(len(rows) for *_, rows in found)
    first = sorted((row[1], id, kind, row) for id, kind, rows in found for row in rows[: offset + limit].tolist())
    lines = [
        "track id start, then a note's pitch duration velocity or an event's lane value; times in quarter notes from 0"
    ]
    for start, id, kind, row in (page := first[offset : offset + limit]):
        if kind == "notes":
            what = f"{row[3]} {round(row[2] / QUARTER, 3):g} {row[4]}" + f" {ARTICULATIONS[row[5]]}" * bool(row[5])
        else:
            what = f"{packed.lane_name(row[2])} {row[3]}"
        lines.append(f"{id} {row[0]} {round(start / QUARTER, 3):.10g} {what}")
    more = f" Next: offset {offset + limit}." * (offset + limit < total)
    return "\n".join([*lines, f"{len(page)} of {total}.{more}"])
