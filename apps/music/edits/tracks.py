"""Edits to tracks and buses."""

from typing import Literal

from apps.music.edits.base import Edit
from apps.music.errors import MusicError
from apps.music.instruments import DRUM_BANK, FAMILIES
from apps.music.records import (
    COLORS,
    MASTER,
    MAX_TRACKS,
    REVERB,
    Clip,
    Color,
    Device,
    Gain,
    Hosted,
    Id,
    Instrument,
    Name,
    Pan,
    Sampler,
    Send,
    Synth,
    Track,
)
from apps.music.song import Song


class AddTrack(Edit):
    op: Literal["add_track"] = "add_track"
    kind: Literal["instrument", "audio", "bus"] = "instrument"
    name: Name | None = None
    instrument: Instrument | None = None

    def apply(self, song: Song) -> str:
        return f"Added {self.add(song)}."

    def add(self, song: Song) -> Track:
        tracks = song.tracks
        if len(tracks) > MAX_TRACKS:
            raise MusicError(f"A song has at most {MAX_TRACKS} tracks.")
        if self.kind == "bus":
            id = song.counters.bus = song.counters.bus - 1
        else:
            id = song.counters.track = song.counters.track + 1
        return song.put(
            Track(
                id=id,
                kind=self.kind,
                name=self.name or f"{'Bus' if id < 0 else 'Track'} {abs(id)}",
                color=COLORS[(id - 1) % len(COLORS)],
                order=max(track.order for track in tracks) + 1,
                instrument=(self.instrument or Sampler()) if self.kind == "instrument" else None,
                sends=_usual_sends(self.instrument or Sampler())
                if self.kind == "instrument" and song.find(Track, REVERB)
                else {},
            )
        )


def _usual_sends(sound: Instrument) -> dict[int, Send]:
    """A little room for everything but the bass."""
    if isinstance(sound, Hosted):
        return {}
    if isinstance(sound, Synth):
        return {} if "Bass" in sound.preset else {REVERB: Send(gain=-12)}
    if sound.bank == DRUM_BANK:
        return {REVERB: Send(gain=-20)}
    return {} if sound.program // 8 == list(FAMILIES).index("Bass") else {REVERB: Send(gain=-12)}


def _maker(sound: Instrument) -> str:
    """Sounds of one maker have the same parameters."""
    return sound.plugin.name if isinstance(sound, Hosted) else sound.kind


class UpdateTrack(Edit):
    op: Literal["update_track"] = "update_track"
    track_id: Id
    name: Name | None = None
    color: Color | None = None
    order: float | None = None
    instrument: Instrument | None = None
    gain: Gain | None = None
    pan: Pan | None = None
    mute: bool | None = None
    solo: bool | None = None
    locked: bool | None = None
    output: Id | None = None

    def apply(self, song: Song) -> str:
        track = song.get(Track, self.track_id)
        if self.instrument and track.kind != "instrument":
            raise MusicError(f"Only an instrument track takes an instrument, and {track} is of the kind {track.kind}.")
        if self.instrument and track.instrument and _maker(self.instrument) != _maker(track.instrument):
            song.drop_automation(track.id, lambda lane: lane.is_of_synth)
        return f"Updated {song.put(track.changed(**self.given('track_id')))}."


class RemoveTrack(Edit):
    """What fed a removed bus goes to the master instead."""

    op: Literal["remove_track"] = "remove_track"
    track_id: Id

    def apply(self, song: Song) -> str:
        track = song.get(Track, self.track_id)
        if track.id == MASTER:
            raise MusicError("The master cannot be removed.")
        for clip in song.all(Clip, track.id):
            song.drop_clip(clip)
        for device in song.all(Device):
            if device.track_id == track.id:
                song.drop(device)
            elif device.sidechain == track.id:
                song.put(device.changed(sidechain=None))
        song.drop_automation(None, lambda lane: lane.track_id == track.id or lane.param == f"send:{track.id}")
        song.drop(track)
        for other in song.tracks:
            sends = {bus: send for bus, send in other.sends.items() if bus != track.id}
            song.put(other.changed(sends=sends, output=MASTER if other.output == track.id else other.output))
        return f"Removed {track}."
