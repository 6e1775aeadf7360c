"""Every operation that changes a song."""

from typing import Annotated

from pydantic import Field

from apps.music.edits import head, notes, tracks

AnyEdit = Annotated[
    head.UpdateSong
    | head.SetTempo
    | head.SetMeter
    | head.SetMarker
    | head.RemovePoint
    | tracks.AddTrack
    | tracks.UpdateTrack
    | tracks.RemoveTrack
    | notes.WriteScore
    | notes.AddNotes
    | notes.RemoveNotes
    | notes.MoveNotes
    | notes.UpdateNotes,
    Field(discriminator="op"),
]
