from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.tooling import Access, Call
from apps.music import summary
from apps.music.edits import mixing
from apps.music.edits.base import Edit
from apps.music.edits.tracks import UpdateTrack
from apps.music.records import Automation, Device, Gain, Hosted, Id, Name, Pan, Point, Send, Synth, Track, order_at
from apps.music.song import Song
from apps.music.time import MAX_TICK, Value
from apps.projects import catalog
from apps.projects.tools.session import Place, TrackId, commit, current, read
from apps.projects.tools.tracks import sounds_of


class SendChange(Value):
    bus_id: TrackId
    gain: Gain = Field(description="dB; -96 removes the send")
    pre_fader: bool = False


class EffectChange(Value):
    effect: Name = Field(description="Sets the track's effect of this kind, and adds it if there is none")
    params: dict[Name, float] = {}
    id: Id | None = Field(None, description="Picks one of several; 0 adds another")
    position: Annotated[int, Field(ge=1, le=16)] | None = None
    bypass: bool | None = None
    sidechain: TrackId | None = None
    remove: bool = False


class Strip(Value):
    track_id: TrackId
    gain: Gain | None = None
    pan: Pan | None = None
    output: TrackId | None = None
    sends: list[SendChange] = []
    effects: list[EffectChange] = []
    synth: dict[Name, float] | None = None


class Mix(Edit):
    op: str = "mix"
    strips: list[Strip]

    def apply(self, song: Song) -> None:
        for strip in self.strips:
            id = strip.track_id
            UpdateTrack(track_id=id, gain=strip.gain, pan=strip.pan, output=strip.output).apply(song)
            for send in strip.sends:
                level = Send(gain=send.gain, pre_fader=send.pre_fader) if send.gain > -96 else None
                mixing.SetSend(track_id=id, bus_id=send.bus_id, send=level).apply(song)
            for change in strip.effects:
                _change_effect(song, id, change)
            if strip.synth:
                mixing.SetSynth(track_id=id, params=strip.synth).apply(song)


def _change_effect(song: Song, track_id: int, change: EffectChange) -> None:
    kind = "plugin" if change.effect == "plugin" else catalog.effect(change.effect).name
    device = next((d for d in song.all(Device, track_id) if d.effect == kind and change.id in (None, d.id)), None)
    if not device and (change.id or change.remove or kind == "plugin"):
        raise RefusedError(f"Track {track_id} has no such {kind}. Call mix with no arguments to see its effects.")
    if not device:
        mixing.AddDevice(track_id=track_id, effect=kind).apply(song)
        device = song.get(Device, song.counters.item)
    if change.remove:
        return mixing.RemoveDevice(device_id=device.id).apply(song)
    order = change.position and order_at([d.order for d in song.all(Device, track_id) if d != device], change.position)
    mixing.UpdateDevice(
        device_id=device.id, params=change.params, order=order, bypass=change.bypass, sidechain=change.sidechain
    ).apply(song)


def _values(params: Mapping[str, float]) -> str:
    return " ".join(f"{name}={value:g}" for name, value in params.items())


def _describe(song: Song, track: Track, with_synth: bool = False) -> str:
    facts = [f"to bus {track.output}"] * bool(track.output)
    facts += [f"send to {bus} {send.gain:g} dB{' pre-fader' * send.pre_fader}" for bus, send in track.sends.items()]
    if with_synth and isinstance(sound := track.instrument, Synth):
        facts.append(f"synth {_values(catalog.PRESETS[sound.preset] | sound.params)}")
    if isinstance(track.instrument, Hosted) and track.instrument.params:
        facts.append(f"synth {_values(track.instrument.params)}")
    for device in song.all(Device, track.id):
        flags = f" ({device.plugin.name})" if device.plugin else ""
        flags += " bypassed" * device.bypass + f" sidechain {device.sidechain}" * (device.sidechain is not None)
        facts.append(f"{device.effect} id {device.id}{flags} {_values(device.params)}".strip())
    for lane in song.all(Automation, track.id):
        points = summary.few((f"{song.meter.position(point.tick)}={point.value:g}" for point in lane.points), 8)
        facts.append(f"automation of {lane.param}{f' of effect {lane.device_id}' * bool(lane.device_id)}: {points}")
    return "; ".join([summary.describe_track(track), *facts])


@tool("song", access=lambda call, given: Access("song") if given["strips"] else Access())
def mix(
    call: Call,
    strips: Annotated[list[Strip] | None, Field(max_length=200)] = None,
    explain: Annotated[
        list[Name] | None,
        Field(description='Effects, or "synth", whose parameters to list; "instruments" lists the sounds'),
    ] = None,
) -> str:
    """Set levels, routing, effects and synth parameters on any strips at once. With no arguments, show the mixer.
    Track 0 is the master, whose limiter's gain sets the loudness; buses have negative ids, and -1 is a reverb.
    Effects: eq, filter, compressor, saturation, chorus, delay, reverb, limiter."""
    lines = [commit(call, [Mix(strips=strips)])] if strips else []
    if strips or not explain:
        song, ids = read(call), {strip.track_id for strip in strips or ()}
        patched = {strip.track_id for strip in strips or () if strip.synth}
        lines += [
            _describe(song, track, not ids or track.id in patched)
            for track in song.tracks
            if track.id in ids or not ids
        ]
    for name in explain or ():
        if name == "instruments":
            lines.append(
                f"Samples, the synth's presets from Analog Bass on, then the user's banks: {', '.join(sounds_of(current(call)))}"
            )
            continue
        params, about = (
            (catalog.SYNTH_PARAMS, "") if name == "synth" else (catalog.effect(name).params, catalog.effect(name).about)
        )
        ranges = "; ".join(f"{p.name} {p.describe_range()} (default {p.default:g})" for p in params)
        lines.append(f"{name}{f' ({about})' * bool(about)}: {ranges}")
    return "\n".join(lines)


class NewPoint(Value):
    at: Place
    value: float
    curve: Annotated[
        float, Field(ge=-1, le=1, description="Bows the line to the next point; above 0 it moves early")
    ] = 0
    hold: bool = False


GROUPS["automation"] = "curves for any parameter"


@tool("song", group="automation")
def automate(
    call: Call,
    track_id: TrackId,
    param: Annotated[
        Name, Field(description='"gain", "pan", "send:<bus id>", a synth parameter, or one of the effect')
    ],
    points: Annotated[list[NewPoint], Field(max_length=2000)],
    effect_id: Id | None = None,
) -> str:
    """Draw automation in the parameter's own units, replacing what lies between the first and last point. No points removes
    the lane. A lane overrides its control for the whole song: it holds its first value before and its last value after."""
    song = read(call)
    placed = [
        Point(tick=song.meter.parse(point.at), value=point.value, curve=point.curve, hold=point.hold)
        for point in points
    ]
    ticks = [point.tick for point in placed]
    edits: list[Edit] = [
        mixing.RemoveAutomation(lane_id=lane.id)
        for lane in song.all(Automation, track_id)
        if (lane.device_id, lane.param) == (effect_id, param)
    ]
    if placed:
        edits = [
            mixing.Automate(
                track_id=track_id,
                device_id=effect_id,
                param=param,
                start=min(ticks),
                end=min(max(ticks) + 1, MAX_TICK),
                points=placed,
            )
        ]
    answer, song = commit(call, edits), read(call)
    return f"{answer}\n{_describe(song, song.get(Track, track_id))}"
