"""From a song to the sheet that the host plays. Needs no database."""

import numpy as np

from apps.music import timeline
from apps.music.records import MASTER, Sampler, Track
from apps.music.rows import PROGRAM
from apps.music.song import Song
from apps.music.time import QUARTER
from audio_host import sheet
from audio_host.sheet import Clock, Sheet, Strip


def sheet_of(song: Song, dry: bool = False) -> Sheet:
    return Sheet(clock=clock_of(song), strips={track.id: strip_of(song, track, dry) for track in song.tracks})


def clock_of(song: Song) -> Clock:
    tempo = song.tempo
    return Clock(quarter=QUARTER, ticks=tempo.ticks.tolist(), seconds=tempo.seconds.tolist())


def strip_of(song: Song, track: Track, dry: bool = False) -> Strip:
    notes, events = timeline.read(song, track.id, "notes"), timeline.read(song, track.id, "events")
    patch = track.instrument.bank * 128 + track.instrument.program if isinstance(track.instrument, Sampler) else 0
    programs = events[events["lane"] == PROGRAM]
    played = notes.astype(sheet.NOTE)
    played["patch"] = np.append(patch, programs["value"])[np.searchsorted(programs["start"], notes["start"], "right")]
    return Strip(
        id=track.id,
        notes=played.tobytes(),
        controls=events[events["lane"] != PROGRAM].tobytes(),
        patch=patch,
        gain=track.gain,
        pan=track.pan,
        mute=track.mute,
        solo=track.solo,
        output=None if track.id == MASTER else track.output,
    )
