"""Every operation that changes a song."""

from typing import Annotated

from pydantic import Field

from apps.music.edits import bars, clips, events, head, mixing, notes, recording, shaping, tracks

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
    | notes.UpdateNotes
    | notes.Articulate
    | shaping.ResizeNotes
    | shaping.Quantize
    | shaping.Humanize
    | shaping.Legato
    | events.AddEvents
    | events.RemoveEvents
    | events.DrawEvents
    | clips.AddClip
    | clips.UpdateClip
    | clips.TrimClip
    | clips.MoveClips
    | clips.SplitClips
    | clips.JoinClips
    | clips.RemoveClips
    | bars.InsertBars
    | bars.DeleteBars
    | bars.DuplicateBars
    | mixing.SetSend
    | mixing.SetSynth
    | mixing.SetPluginState
    | recording.ShelveTake
    | recording.PlaceTake
    | recording.Freeze
    | mixing.AddDevice
    | mixing.UpdateDevice
    | mixing.RemoveDevice
    | mixing.Automate
    | mixing.RemoveAutomation,
    Field(discriminator="op"),
]
