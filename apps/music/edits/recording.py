"""Edits that bring in what was recorded or rendered."""

from typing import Literal

import numpy as np
from pydantic import Field

from apps.music import timeline
from apps.music.edits.base import Edit
from apps.music.edits.clips import AddClip, split
from apps.music.edits.tracks import AddTrack
from apps.music.errors import MusicError
from apps.music.records import Audio, Clip, Id, Seconds, Track
from apps.music.song import Song
from apps.music.time import Tick

MOST_PASSES = 64


def _shelf(song: Song, track: Track) -> Track:
    """A muted track under this one, for an earlier take."""
    count = sum(other.name.startswith(name := f"{track.name[:180]}, take") for other in song.tracks)
    made = AddTrack(kind="instrument" if track.instrument else "audio").add(song)
    own = {"id": made.id, "name": f"{name} {count + 1}", "order": track.order + (count + 1) / 1024}
    return song.put(track.changed(mute=True, solo=False, frozen=None, **own))


def _clear(song: Song, track: Track, start: int, end: int) -> None:
    """What a new take covers moves to a shelf."""
    covered = [clip for clip in song.all(Clip, track.id) if clip.start < end and clip.end > start and not clip.mute]
    shelf = _shelf(song, track) if covered else track
    for clip in covered:
        clip = split(song, clip, start)[1] if clip.start < start else clip
        clip = split(song, clip, end)[0] if clip.end > end else clip
        song.put(clip.changed(track_id=shelf.id))


class ShelveTake(Edit):
    """Moves the notes and events of a range to a muted track of their own, so that another take can follow."""

    op: Literal["shelve_take"] = "shelve_take"
    track_id: Id
    start: Tick
    end: Tick

    def apply(self, song: Song) -> None:
        track, span = song.get(Track, self.track_id), (self.start, self.end)
        if track.instrument and len(timeline.read(song, track.id, "notes", span)):
            shelf = _shelf(song, track)
            for kind in ("notes", "events"):
                rows = timeline.read(song, track.id, kind, span).copy()
                rows["id"] = 0
                timeline.clear(song, track.id, kind, span)
                timeline.place(song, shelf.id, kind, rows)


class PlaceTake(Edit):
    """Recorded audio. In a loop, the last pass that is half done is heard, and each other gets a muted track."""

    op: Literal["place_take"] = "place_take"
    track_id: Id
    start: Tick
    loop: tuple[Tick, Tick] | None = None
    audio: Audio
    late: Seconds = Field(default=0, description="How long after the start the file begins")

    def apply(self, song: Song) -> None:
        track, tempo, length = song.find(Track, self.track_id), song.tempo, self.audio.seconds
        if not track or track.kind != "audio" or track.frozen:  # it changed during the recording
            track = AddTrack(kind="audio").add(song)
        at = float(tempo.seconds_at(self.start))
        first, last = (
            tempo.seconds_at(self.loop) if self.loop and self.start < self.loop[1] > self.loop[0] else (0, np.inf)
        )
        at = at + self.late if at + self.late < last else first + (at + self.late - last) % (last - first)
        passes, offset = list[tuple[float, float, float]](), 0.0
        while offset < length:
            seconds = min(last - at, length - offset) if len(passes) < MOST_PASSES else length - offset
            passes.append((at, seconds, offset))
            at, offset = first, offset + seconds
        heard = len(passes) - 1 - (len(passes) > 1 and passes[-1][1] < (last - first) / 2)
        for index, (at, seconds, offset) in enumerate(passes):
            start, end = np.interp([at, at + seconds], tempo.seconds, tempo.ticks).round().astype(int).tolist()
            audio = self.audio.model_copy(update={"offset": float(offset)})
            if end > start:
                home = track if index == heard else _shelf(song, track)
                _clear(song, home, start, end)
                AddClip(track_id=home.id, start=start, length=end - start, audio=audio, name=f"Take {index + 1}").apply(
                    song
                )


class Freeze(Edit):
    op: Literal["freeze"] = "freeze"
    track_id: Id
    audio: Audio | None = Field(description="The track up to its fader, from the song's start. Null unfreezes it")

    def apply(self, song: Song) -> str:
        if (track := song.get(Track, self.track_id)).id <= 0:
            raise MusicError("A bus cannot be frozen.")
        return f"{'Froze' if self.audio else 'Unfroze'} {song.put(track.changed(frozen=self.audio))}."
