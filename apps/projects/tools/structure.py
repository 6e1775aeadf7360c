from typing import Annotated, Literal

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.tooling import Access, Call
from apps.music import formats, summary
from apps.music.edits import bars
from apps.music.edits import clips as on_clips
from apps.music.edits.base import Edit
from apps.music.edits.head import RemovePoint, SetChords, SetMarker, SetMeter, SetTempo
from apps.music.edits.merging import AddTracksOf
from apps.music.records import Asset, Audio, Clip, Gain, Id, Name, Seconds
from apps.music.song import Song
from apps.music.time import Bpm, Value, parse_meter
from apps.projects import assets
from apps.projects.tools.session import Place, TrackId, commit, current, read
from apps.workspace import paths

Count = Annotated[int, Field(ge=1, le=9999)]


class Change(Value):
    at: Place
    tempo: Bpm | None = None
    ramp: bool = Field(False, description="Glide from here to the next tempo")
    meter: Name | None = None
    key: Name | None = None
    section: Name | None = None
    chords: Annotated[str, Field(max_length=20_000)] | None = Field(
        None, description='From this bar on, as in "Dm7 G7 | Cmaj7 | %"'
    )
    remove: list[Literal["tempo", "meter", "key", "section", "chord"]] | None = None
    insert_bars: Count | None = None
    delete_bars: Count | None = None
    duplicate_bars: Count | None = None


class Restructure(Edit):
    """Each change finds its place in the song as the ones before have left it."""

    op: str = "structure"
    changes: list[Change]

    def apply(self, song: Song) -> None:
        for change in self.changes:
            tick = song.meter.parse(change.at)
            bar = song.meter.bar_at(tick).number
            edits: list[Edit] = [
                RemovePoint.model_validate({"lane": f"{lane}s", "tick": tick}) for lane in change.remove or ()
            ]
            counts = {
                bars.InsertBars: change.insert_bars,
                bars.DeleteBars: change.delete_bars,
                bars.DuplicateBars: change.duplicate_bars,
            }
            edits += [kind(bar=bar, count=count) for kind, count in counts.items() if count]
            edits += [SetMeter.model_validate({"tick": tick, **parse_meter(change.meter)})] if change.meter else []
            edits += [SetTempo(tick=tick, bpm=change.tempo, ramp=change.ramp)] if change.tempo else []
            edits += [SetMarker(lane="keys", tick=tick, text=change.key)] if change.key else []
            edits += [SetMarker(lane="sections", tick=tick, text=change.section)] if change.section else []
            edits += [SetChords(bar=bar, text=change.chords)] if change.chords else []
            if not edits or (change.ramp and not change.tempo):
                raise RefusedError(
                    f"The change at {change.at} says nothing, or has a ramp but no tempo to start it from."
                )
            for edit in edits:
                edit.apply(song)


@tool("song")
def structure(call: Call, changes: Annotated[list[Change], Field(min_length=1, max_length=500)]) -> str:
    """Set tempo, meter, key, sections and the chord lane, or insert, delete or duplicate bars on all tracks, in order.
    The chord lane makes no sound. A new meter leaves notes where they are in time, so set meters before writing."""
    return f"{commit(call, [Restructure(changes=changes)])}\n{summary.describe_head(read(call))}"


GROUPS["clips"] = "move, loop and split clips; add audio and MIDI files"


@tool("song", "projects", group="clips", access=lambda call, given: Access("projects" if given["path"] else "song"))
def clips(
    call: Call,
    action: Literal[
        "move", "copy", "trim", "loop", "unloop", "split", "join", "remove", "update", "add_audio", "add_midi"
    ],
    clip_ids: Annotated[list[Id] | None, Field(description='From midi_query with include ["clips"]')] = None,
    start: Place | None = None,
    end: Place | None = None,
    track_id: TrackId | None = None,
    name: Name | None = None,
    mute: bool | None = None,
    gain: Gain | None = None,
    fade_in: Seconds | None = None,
    fade_out: Seconds | None = None,
    path: str | None = None,
) -> str:
    """Arrange clips. move and copy go to start and/or track_id. trim takes start and/or end; loop repeats a clip until end;
    split cuts at start. update sets name, mute, and audio's gain and fades. add_audio puts the file at path on an audio track,
    and add_midi adds a MIDI file's tracks to this song, both at start."""
    song = read(call)
    first, last = (None if place is None else song.meter.parse(place) for place in (start, end))
    given = {"clip_ids": clip_ids or None, "path": path, "track_id": track_id, "start": start, "end": end}
    needs = {
        "add_midi": ["path"],
        "add_audio": ["path", "track_id"],
        "loop": ["clip_ids", "end"],
        "split": ["clip_ids", "start"],
    }
    if missing := [name for name in needs.get(action, ["clip_ids"]) if given[name] is None]:
        raise RefusedError(f"{action} needs {' and '.join(missing)}.")
    if action == "add_midi":
        other, remarks = formats.read_path(paths.existing(call, path or ""))
        commit(call, [AddTracksOf(other=other, start=first or 0)])
        return "\n".join([summary.overview(read(call)), *remarks])
    ids, edits = clip_ids or [], list[Edit]()
    if action == "add_audio":
        edits.append(on_clips.AddClip(track_id=track_id, start=first or 0, audio=_audio(call, path or "")))
    elif action in ("move", "copy"):
        shift = 0 if first is None else first - min(song.get(Clip, id).start for id in ids)
        edits.append(on_clips.MoveClips(ids=ids, ticks=shift, track_id=track_id, duplicate=action == "copy"))
    elif action in ("split", "join", "remove"):
        edits.append(
            on_clips.SplitClips(ids=ids, tick=first)
            if action == "split"
            else (on_clips.JoinClips if action == "join" else on_clips.RemoveClips)(ids=ids)
        )
    else:
        looped = {"loop": True, "unloop": False}.get(action)
        for id in ids:
            edits.append(
                on_clips.UpdateClip(
                    clip_id=id, name=name, mute=mute, looped=looped, gain=gain, fade_in=fade_in, fade_out=fade_out
                )
            )
            edits += [on_clips.TrimClip(clip_id=id, start=first, end=last)] * (action in ("trim", "loop"))
    tracks = {song.get(Clip, id).track_id for id in ids} | ({track_id} if track_id else set())
    answer, song = commit(call, edits), read(call)
    listed = (
        f"Track {id}: {summary.few((summary.describe_clip(c, song.meter) for c in song.all(Clip, id)), 40) or 'no clips'}"
        for id in sorted(tracks)
    )
    return "\n".join([answer, *listed])


def _audio(call: Call, path: str) -> Audio:
    with (source := paths.existing(call, path)).open("rb") as file:
        asset = assets.add(current(call, to_edit=True).owner, source.name, file)
    if asset.seconds is None:
        raise RefusedError(f"{asset.name} is a sound bank, not a sound file.")
    return Audio(file=Asset(hash=asset.hash, name=asset.name), seconds=asset.seconds)
