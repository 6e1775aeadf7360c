"""Edits to sends, effects and automation. Which effects and parameters exist is checked where the song is stored."""

from typing import Literal

from pydantic import Field

from apps.music.edits.base import Edit
from apps.music.errors import MusicError
from apps.music.records import Asset, Automation, Device, Hosted, Id, Name, Plugin, Point, Send, Synth, Track
from apps.music.song import Song
from apps.music.time import MAX_TICK, Tick

MAX_DEVICES = 16


class SetSend(Edit):
    op: Literal["set_send"] = "set_send"
    track_id: Id
    bus_id: Id
    send: Send | None = Field(description="Null removes it")

    def apply(self, song: Song) -> None:
        track = song.get(Track, self.track_id)
        sends = track.sends | {self.bus_id: self.send}
        song.put(track.changed(sends={bus: send for bus, send in sends.items() if send}))
        if not self.send:
            song.drop_automation(track.id, lambda lane: lane.param == f"send:{self.bus_id}")


class SetSynth(Edit):
    op: Literal["set_synth"] = "set_synth"
    track_id: Id
    params: dict[Name, float]

    def apply(self, song: Song) -> None:
        track = song.get(Track, self.track_id)
        if not isinstance(synth := track.instrument, Synth | Hosted):
            raise MusicError(f"Only a synth or a plugin has parameters, and {track} does not play one.")
        song.put(track.changed(instrument=synth.model_copy(update={"params": synth.params | self.params})))


class SetPluginState(Edit):
    op: Literal["set_plugin_state"] = "set_plugin_state"
    track_id: Id
    device_id: Id | None = Field(description="Null is the track's instrument")
    state: Asset
    values: dict[Name, float] = Field(default={}, description="The state's, for the parameters that the song sets")

    def apply(self, song: Song) -> None:
        track = song.get(Track, self.track_id)
        holder = song.get(Device, self.device_id) if self.device_id else track.instrument
        if not isinstance(holder, Device | Hosted) or not holder.plugin:
            raise MusicError("There is no plugin there any more.")
        params = {name: self.values.get(name, value) for name, value in holder.params.items()}
        holder = holder.model_copy(
            update={"plugin": holder.plugin.model_copy(update={"state": self.state}), "params": params}
        )
        song.put(holder if isinstance(holder, Device) else track.changed(instrument=holder))


class AddDevice(Edit):
    op: Literal["add_device"] = "add_device"
    track_id: Id
    effect: Name
    params: dict[Name, float] = {}
    order: float | None = Field(default=None, description="Null puts it last, but before a closing limiter")
    sidechain: Id | None = None
    plugin: Plugin | None = Field(default=None, description='For the effect "plugin"')

    def apply(self, song: Song) -> str:
        if (self.effect == "plugin") != bool(self.plugin):
            raise MusicError('The effect "plugin", and no other, names a plugin.')
        track = song.get(Track, self.track_id)
        chain = song.all(Device, track.id)
        if len(chain) >= MAX_DEVICES:
            raise MusicError(f"A track has at most {MAX_DEVICES} effects.")
        orders = [0, *(device.order for device in chain)]
        order = (orders[-2] + orders[-1]) / 2 if chain and chain[-1].effect == "limiter" else orders[-1] + 1
        device = song.put(Device(**{"id": song.new_ids(), "order": order} | self.given()))
        return f"Added {device.effect} {device.id} to {track}."


class UpdateDevice(Edit):
    op: Literal["update_device"] = "update_device"
    device_id: Id
    params: dict[Name, float] = {}
    order: float | None = None
    bypass: bool | None = None
    sidechain: Id | None = Field(default=None, description="0 removes it")

    def apply(self, song: Song) -> None:
        device = song.get(Device, self.device_id)
        changes = self.given("device_id") | {"params": device.params | self.params}
        song.put(device.changed(**changes | ({"sidechain": None} if self.sidechain == 0 else {})))


class RemoveDevice(Edit):
    op: Literal["remove_device"] = "remove_device"
    device_id: Id

    def apply(self, song: Song) -> None:
        song.drop(device := song.get(Device, self.device_id))
        song.drop_automation(device.track_id, lambda lane: lane.device_id == device.id)


class Automate(Edit):
    """Replaces a parameter's points within a range, making its lane if need be. A lane with no points does nothing."""

    op: Literal["automate"] = "automate"
    track_id: Id
    device_id: Id | None = None
    param: Name
    start: Tick = 0
    end: Tick = MAX_TICK
    points: list[Point] = []

    def apply(self, song: Song) -> None:
        lanes = song.all(Automation, song.get(Track, self.track_id).id)
        lane = next((lane for lane in lanes if (lane.device_id, lane.param) == (self.device_id, self.param)), None)
        lane = lane or Automation(id=song.new_ids(), track_id=self.track_id, device_id=self.device_id, param=self.param)
        kept = [point for point in lane.points if not self.start <= point.tick < self.end]
        points = {point.tick: point for point in (*kept, *self.points)}
        song.put(lane.changed(points=[points[tick] for tick in sorted(points)]))


class RemoveAutomation(Edit):
    op: Literal["remove_automation"] = "remove_automation"
    lane_id: Id

    def apply(self, song: Song) -> None:
        song.drop(song.get(Automation, self.lane_id))
