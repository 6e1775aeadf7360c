from typing import Annotated, Literal

from pydantic import Field

from apps.core.errors import RefusedError
from apps.core.registry import Call, tool
from apps.music.edits.base import Edit
from apps.music.edits.tracks import AddTrack, RemoveTrack, UpdateTrack
from apps.music.instruments import find_sound
from apps.music.records import Gain, Name, Pan, Track
from apps.music.song import Song
from apps.music.summary import describe_track
from apps.projects import store
from apps.projects.catalog import SOUNDS
from apps.projects.tools.session import TrackId, commit, current


@tool("song")
def track(
    call: Call,
    action: Literal["add", "update", "remove"],
    track_id: Annotated[TrackId | None, Field(description="For update and remove")] = None,
    name: Name | None = None,
    instrument: Annotated[Name | None, Field(description='Words such as "finger bass", "warm pad" or "drums"')] = None,
    gain: Gain | None = None,
    pan: Pan | None = None,
    mute: bool | None = None,
    solo: bool | None = None,
) -> str:
    """Add, update or remove a track. add answers with the new track's id."""
    project = store.lock(current(call))
    sound = find_sound(instrument, SOUNDS) if instrument else None
    edits: list[Edit] = []
    if action == "add":
        track_id = project.counters["track"] + 1
        edits.append(AddTrack(name=name or (instrument and instrument.capitalize()), instrument=sound))
    elif track_id is None:
        raise RefusedError(f"{action} needs a track_id. midi_query lists the tracks.")
    if action == "remove":
        return commit(call, [RemoveTrack(track_id=track_id)]).answer
    commit(
        call,
        [*edits, UpdateTrack(track_id=track_id, name=name, instrument=sound, gain=gain, pan=pan, mute=mute, solo=solo)],
    )
    described = describe_track(Song(store.StoredSong(current(call))).get(Track, track_id))
    return f"{'Added' if action == 'add' else 'Updated'}: {described}."
