import re
from typing import Annotated, Literal

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import tool
from apps.core.tooling import Call
from apps.music.edits.base import Edit
from apps.music.edits.tracks import AddTrack, RemoveTrack, UpdateTrack
from apps.music.instruments import SPELLINGS, USUAL, find_sound
from apps.music.records import Asset, Color, Gain, Instrument, Name, Pan, Sampler, Track, order_at
from apps.music.summary import describe_track, sound_of
from apps.projects import store
from apps.projects.catalog import SOUNDS
from apps.projects.models import Project
from apps.projects.tools.session import TrackId, commit, current, read


def sounds_of(project: Project) -> dict[str, Instrument]:
    """The factory's, then those in the owner's banks, each named after its file too."""
    own = {
        f"{asset.name} {name}": Sampler(bank=bank, program=program, soundfont=Asset(hash=asset.hash, name=asset.name))
        for asset in project.owner.assets.filter(kind="bank")
        for bank, program, name in asset.presets
    }
    return {**SOUNDS, **own}


@tool("song")
def track(
    call: Call,
    action: Literal["add", "update", "remove"],
    track_id: Annotated[TrackId | None, Field(description="For update and remove")] = None,
    name: Name | None = None,
    instrument: Annotated[
        Name | None,
        Field(description='Words such as "finger bass", "brush drums", or a synth preset such as "analog pad"'),
    ] = None,
    kind: Literal["instrument", "audio", "bus"] = "instrument",
    gain: Gain | None = None,
    pan: Pan | None = None,
    mute: bool | None = None,
    solo: bool | None = None,
    color: Color | None = None,
    position: Annotated[int, Field(ge=1, le=512)] | None = None,
) -> str:
    """Add, update or remove a track. add answers with the new track's id. Naming an instrument settles the kind."""
    counters = store.lock(current(call)).counters
    sound = find_sound(instrument, sounds_of(current(call))) if instrument else None
    edits: list[Edit] = []
    if action == "add":
        kind = "instrument" if sound else kind
        track_id = counters["bus"] - 1 if kind == "bus" else counters["track"] + 1
        edits.append(AddTrack(kind=kind, name=name or (instrument and instrument.capitalize()), instrument=sound))
    elif track_id is None:
        raise RefusedError(f"{action} needs a track_id. midi_query lists the tracks.")
    if action == "remove":
        return commit(call, [RemoveTrack(track_id=track_id)])
    order = position and order_at(
        [t.order for t in read(call).tracks if t.id * track_id > 0 and t.id != track_id], position
    )
    update = UpdateTrack(
        track_id=track_id,
        name=name,
        instrument=sound,
        gain=gain,
        pan=pan,
        mute=mute,
        solo=solo,
        color=color,
        order=order,
    )
    commit(call, [*edits, update])
    made = read(call).get(Track, track_id)
    hint = _about_sound(instrument, made) if instrument else ""
    return f"{'Added' if action == 'add' else 'Updated'}: {describe_track(made)}.{hint}"


def _about_sound(asked: str, track: Track) -> str:
    """Says so if the sound is only the nearest to what was asked for."""
    if track.is_drums and re.search("perc|conga|bongo|shaker|tamb", asked, re.IGNORECASE):
        return " No kit is only hand percussion, but every kit has it: conga1, bongo1, shaker, tamb and more."
    name = sound_of(track)
    known = set(re.findall(r"\w+", f"{name} {USUAL.get(name, '')}".lower()))
    is_own = isinstance(track.instrument, Sampler) and track.instrument.soundfont
    if is_own or all(SPELLINGS.get(word, word) in known for word in re.findall(r"\w+", asked.lower())):
        return ""
    return f' No sound is called "{asked}", so this is the nearest. mix with explain ["instruments"] lists them.'
