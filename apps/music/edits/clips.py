"""Edits to clips."""

from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from apps.music import rows as packed
from apps.music import timeline
from apps.music.edits.base import Edit
from apps.music.edits.events import NewEvent, event_rows
from apps.music.edits.notes import NewNote, note_rows
from apps.music.errors import MusicError
from apps.music.records import Audio, Clip, Gain, Id, Loop, Name, Seconds, Track
from apps.music.rows import DTYPES
from apps.music.song import Song
from apps.music.time import MAX_TICK, Length, Offset, Tick

ClipIds = Annotated[list[Id], Field(min_length=1)]


class AddClip(Edit):
    """An audio clip without a length lasts to the end of its file. Notes and events are in local time."""

    op: Literal["add_clip"] = "add_clip"
    track_id: Id
    start: Tick
    length: Length | None = None
    name: Name = ""
    offset: Offset = 0
    loop: Loop | None = None
    mute: bool = False
    audio: Audio | None = None
    local_notes: list[NewNote] = []
    local_events: list[NewEvent] = []

    def apply(self, song: Song) -> None:
        if self.audio and (self.local_notes or self.local_events):
            raise MusicError("A clip holds either audio or notes.")
        end = _audio_end(song, self.start, self.audio) if self.audio else song.meter.bar_at(self.start).end
        fields = {"length": max(1, end - self.start)} | self.given("local_notes", "local_events")
        clip = _settle(song, Clip(id=song.new_ids(), **fields))
        song.write("notes", clip.id, add=note_rows(self.local_notes))
        song.write("events", clip.id, add=event_rows(self.local_events))


class UpdateClip(Edit):
    op: Literal["update_clip"] = "update_clip"
    clip_id: Id
    name: Name | None = None
    mute: bool | None = None
    looped: bool | None = Field(
        default=None, description="True repeats what the clip now shows; false writes the repeats out"
    )
    gain: Gain | None = None
    fade_in: Seconds | None = None
    fade_out: Seconds | None = None

    def apply(self, song: Song) -> None:
        clip, given = song.get(Clip, self.clip_id), self.given("clip_id", "looped")
        if sound := {name: given.pop(name) for name in given.keys() & Audio.model_fields.keys()}:
            if not clip.audio:
                raise MusicError("Only audio clips have a gain and fades.")
            given["audio"] = clip.audio.model_copy(update=sound)
        if self.looped and not clip.loop:
            given["loop"] = Loop(local_start=clip.offset, length=clip.length)
        elif self.looped is False and clip.loop and clip.audio:
            _, local, length = next(timeline.passes(clip))
            audio = given.get("audio", clip.audio)
            audio = audio.model_copy(update={"offset": audio.offset + local * song.tempo.tick_seconds(clip.start)})
            given |= {"loop": None, "offset": 0, "length": length, "audio": audio}
        elif self.looped is False:
            clip = timeline.unroll(song, clip)
        song.put(clip.changed(**given))


class TrimClip(Edit):
    """Moves a clip's edges and leaves its content in place. Nothing is deleted."""

    op: Literal["trim_clip"] = "trim_clip"
    clip_id: Id
    start: Tick | None = None
    end: Tick | None = None

    def apply(self, song: Song) -> None:
        clip = song.get(Clip, self.clip_id)
        song.put(
            trimmed(
                song, clip, clip.start if self.start is None else self.start, clip.end if self.end is None else self.end
            )
        )


class MoveClips(Edit):
    op: Literal["move_clips"] = "move_clips"
    ids: ClipIds
    ticks: Offset = 0
    track_id: Id | None = Field(default=None, description="Null leaves each on its track")
    duplicate: bool = False

    def apply(self, song: Song) -> None:
        for clip in _clips(song, self.ids):
            if clip.start + self.ticks < 0:
                raise MusicError("That would move a clip before the start of the song.")
            track_id = clip.track_id if self.track_id is None else self.track_id
            moved = clip.changed(start=clip.start + self.ticks, track_id=track_id)
            _settle(song, copied(song, moved) if self.duplicate else moved)


class SplitClips(Edit):
    op: Literal["split_clips"] = "split_clips"
    ids: ClipIds
    tick: Tick

    def apply(self, song: Song) -> None:
        if not (crossing := [clip for clip in _clips(song, self.ids) if clip.start < self.tick < clip.end]):
            raise MusicError("A clip is split at a place inside it. Move the playhead there first.")
        for clip in crossing:
            split(song, clip, self.tick)


class JoinClips(Edit):
    """On each track, what the clips play becomes one clip."""

    op: Literal["join_clips"] = "join_clips"
    ids: ClipIds

    def apply(self, song: Song) -> None:
        clips = sorted(_clips(song, self.ids), key=lambda clip: clip.start)
        if any(clip.audio for clip in clips):
            raise MusicError("Only MIDI clips can be joined.")
        for track_id in dict.fromkeys(clip.track_id for clip in clips):
            own = [clip for clip in clips if clip.track_id == track_id]
            if len(own) > 1:
                self._join(song, [timeline.unroll(song, clip) for clip in own])

    @staticmethod
    def _join(song: Song, clips: list[Clip]) -> None:
        if len({clip.mute for clip in clips}) > 1:
            raise MusicError("Some of these clips are muted. Unmute them, or leave them out.")
        first, end = clips[0], max(clip.end for clip in clips)
        content = {kind: packed.join(kind, (timeline.visible(song, clip, kind) for clip in clips)) for kind in DTYPES}
        for clip, following in pairwise(clips):
            if clip.end == following.start:  # a note that the seam cut short sounds whole again
                stored = song.rows("notes", clip.id)
                _, here, there = np.intersect1d(content["notes"]["id"], stored["id"], return_indices=True)
                content["notes"]["length"][here] = stored["length"][there]
        for clip in clips:
            song.drop_clip(clip)
        song.put(first.changed(length=end - first.start, offset=0))
        for kind, rows in content.items():
            song.write(kind, first.id, add=packed.shifted(rows, -first.start))


class RemoveClips(Edit):
    op: Literal["remove_clips"] = "remove_clips"
    ids: ClipIds

    def apply(self, song: Song) -> None:
        for clip in _clips(song, self.ids):
            song.drop_clip(clip)


def _clips(song: Song, ids: list[int]) -> list[Clip]:
    return [song.get(Clip, id) for id in dict.fromkeys(ids)]


def _settle(song: Song, clip: Clip) -> Clip:
    track, kind = song.get(Track, clip.track_id), "audio" if clip.audio else "instrument"
    if track.kind != kind:
        raise MusicError(f"This clip needs an {kind} track, and {track} is of the kind {track.kind}.")
    return song.put(clip)


def _audio_end(song: Song, start: int, audio: Audio) -> int:
    return min(song.tempo.tick_at(float(song.tempo.seconds_at(start)) + audio.seconds - audio.offset), MAX_TICK)


def trimmed(song: Song, clip: Clip, start: int, end: int) -> Clip:
    """A sound file's start and end limit an audio clip that does not loop."""
    changes: dict[str, object] = {"offset": clip.offset + start - clip.start}
    if clip.loop and clip.offset >= clip.loop.local_start:
        changes["offset"] = (
            clip.loop.local_start + (clip.offset + start - clip.start - clip.loop.local_start) % clip.loop.length
        )
    elif clip.audio:
        tempo = song.tempo
        origin = float(tempo.seconds_at(clip.start)) - clip.audio.offset
        start, end = max(start, tempo.tick_at(origin)), min(end, _audio_end(song, clip.start, clip.audio))
        offset = max(0.0, float(tempo.seconds_at(start)) - origin)
        changes = {"audio": clip.audio.model_copy(update={"offset": offset})}
    if end <= start:
        raise MusicError("A clip must end after it starts.")
    return clip.changed(start=start, length=end - start, **changes)


def copied(song: Song, clip: Clip) -> Clip:
    copy = song.put(clip.changed(id=song.new_ids()))
    for kind in DTYPES:
        rows = song.rows(kind, clip.id)
        rows["id"] = 0
        song.write(kind, copy.id, add=rows)
    return copy


def split(song: Song, clip: Clip, tick: int) -> tuple[Clip, Clip]:
    """Each half keeps its own notes, or the whole pattern of a loop. The first half's edge cuts a note that crosses."""
    left = clip.changed(length=tick - clip.start)
    if clip.audio and not clip.loop and tick >= _audio_end(song, clip.start, clip.audio):
        right = clip.changed(
            start=tick, length=clip.end - tick, audio=clip.audio.model_copy(update={"offset": clip.audio.seconds})
        )
    else:
        right = trimmed(song, clip, tick, clip.end)
    if left.audio and right.audio:
        left = left.changed(audio=left.audio.model_copy(update={"fade_out": 0}))
        right = right.changed(audio=right.audio.model_copy(update={"fade_in": 0}))
    if clip.loop:
        return song.put(left), copied(song, right)
    right = song.put(right.changed(id=song.new_ids()))
    for kind in DTYPES:
        rows = song.rows(kind, clip.id, (right.offset, np.iinfo(np.int32).max))
        song.write(kind, clip.id, remove=rows)
        song.write(kind, right.id, add=rows)
    return song.put(left), right
