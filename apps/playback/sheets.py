"""From a song to the sheet that the host plays. Needs no database."""

from collections.abc import Iterator, Sequence

import numpy as np

from apps.music import curves, timeline
from apps.music.articulations import articulated
from apps.music.records import MASTER, Automation, Clip, Device, Hosted, Plugin, Sampler, Synth, Track
from apps.music.rows import PROGRAM, Rows
from apps.music.song import Song
from apps.music.time import MAX_TICK, QUARTER
from apps.projects.catalog import params_of
from audio_host import sheet
from audio_host.library import factory_hash
from audio_host.sheet import METRONOME, AudioClip, Clock, Curve, File, Insert, Params, Send, Sheet, Strip
from audio_host.synth.presets import PRESETS

METRONOME_BARS, LEAD_IN_SECONDS = 2000, 15
CLICK: Params = {"wave": 3, "attack": 1, "decay": 70, "sustain": 0, "release": 70, "level": 6}
COUNT_IN = Strip(id=METRONOME, synth=CLICK)


def sheet_of(song: Song, dry: bool = False) -> Sheet:
    return Sheet(clock=clock_of(song), strips={track.id: strip_of(song, track, dry) for track in song.tracks})


def remarks_on(song: Song) -> list[str]:
    if song.head.factory_bank == factory_hash():
        return []
    return ["This song was made with another version of the factory sound bank, so it may sound different."]


def clock_of(song: Song) -> Clock:
    tempo = song.tempo
    return Clock(quarter=QUARTER, ticks=tempo.ticks.tolist(), seconds=tempo.seconds.tolist())


def strip_of(song: Song, track: Track, dry: bool = False) -> Strip:
    """A dry strip has no effects and no sends."""
    sound, events = track.instrument, timeline.performed(song, track.id)
    patch = sound.bank * 128 + sound.program if isinstance(sound, Sampler) else 0
    lanes = [lane for lane in song.all(Automation, track.id) if lane.points]
    own = _curves(song, [lane for lane in lanes if lane.device_id is None])
    inserts = [
        Insert(
            id=device.id,
            effect=device.effect,
            params={**device.params, **_curves(song, [lane for lane in lanes if lane.device_id == device.id])},
            bypass=device.bypass,
            sidechain=device.sidechain,
            plugin=device.plugin and _plugin(device.plugin),
        )
        for device in song.all(Device, track.id)
    ]
    sends = [
        Send(to=bus, gain=own.get(f"send:{bus}", send.gain), pre_fader=send.pre_fader)
        for bus, send in track.sends.items()
    ]
    of_synth = {lane.param: own[lane.param] for lane in lanes if lane.is_of_synth}
    mixed = Strip(
        id=track.id,
        sends=[] if dry else sends,
        gain=own.get("gain", track.gain),
        pan=own.get("pan", track.pan),
        mute=track.mute,
        solo=track.solo,
        output=None if track.id == MASTER else track.output,
    )
    if frozen := track.frozen:
        return mixed.model_copy(update={"clips": [AudioClip(file=File(**dict(frozen.file)), start=0, end=MAX_TICK)]})
    preset = PRESETS[sound.preset] if isinstance(sound, Synth) else {}
    source = {
        "notes": _with_patches(
            timeline.read(song, track.id, "notes"), patch, events[events["lane"] == PROGRAM]
        ).tobytes(),
        "controls": events[events["lane"] != PROGRAM].tobytes(),
        "patch": patch,
        "soundfont": File(**dict(sound.soundfont)) if isinstance(sound, Sampler) and sound.soundfont else None,
        "synth": {**preset, **sound.params, **of_synth} if isinstance(sound, Synth | Hosted) else None,
        "plugin": _plugin(sound.plugin) if isinstance(sound, Hosted) else None,
        "clips": [piece for clip in song.all(Clip, track.id) if not clip.mute for piece in _audio(song, clip)],
        "inserts": [] if dry else inserts,
    }
    return Strip(**dict(mixed) | source)


def _plugin(plugin: Plugin) -> sheet.Plugin:
    return sheet.Plugin.model_validate(plugin.model_dump())


def hosted(song: Song) -> list[sheet.Plugin]:
    """The plugins that a render needs."""
    tracks = {track.id: track.instrument for track in song.tracks if not track.frozen}
    effects = [device.plugin for device in song.all(Device) if device.track_id in tracks and not device.bypass]
    sounds = [sound.plugin for sound in tracks.values() if isinstance(sound, Hosted)]
    return [_plugin(plugin) for plugin in (*sounds, *effects) if plugin]


def _curves(song: Song, lanes: Sequence[Automation]) -> Params:
    found: Params = {}
    for lane in lanes:
        scale = params_of(song, lane.track_id, lane.device_id)[lane.param].scale
        points = [point.model_copy(update={"hold": True}) for point in lane.points] if scale == "steps" else lane.points
        ticks, values = curves.polyline(points, scale == "log")
        found[lane.param] = Curve(ticks=ticks, values=values)
    return found


def _with_patches(notes: Rows, first: int, programs: Rows) -> Rows:
    """Each note with the sound that plays it, after program changes and its articulation."""
    played = notes.astype(sheet.NOTE)
    patches = np.append(first, programs["value"])[np.searchsorted(programs["start"], notes["start"], "right")]
    special = np.flatnonzero(notes["articulation"])
    patches[special] = [
        articulated(*pair)
        for pair in zip(patches[special].tolist(), notes["articulation"][special].tolist(), strict=True)
    ]
    played["patch"] = patches
    return played


def _audio(song: Song, clip: Clip) -> Iterator[AudioClip]:
    if not (audio := clip.audio):
        return
    for start, local, length in timeline.passes(clip):
        yield AudioClip(
            file=File(**dict(audio.file)),
            start=start,
            end=start + length,
            offset=audio.offset + local * song.tempo.tick_seconds(start),
            gain=audio.gain,
            fade_in=audio.fade_in * (start == clip.start),
            fade_out=audio.fade_out * (start + length == clip.end),
        )


def metronome(song: Song) -> Strip:
    """It goes straight to the loudspeakers, past the master and its meters. Compound meters click in dotted beats."""
    meter, clicks = song.meter, []
    for bar in map(meter.bar, range(1, METRONOME_BARS)):
        clicks += [
            (tick, QUARTER // 16, *(sheet.STRONG_CLICK if tick == bar.start else sheet.WEAK_CLICK))
            for tick in range(bar.start, min(bar.end, 2**30), bar.pulse)
        ]
    return Strip(
        id=METRONOME, notes=np.array([(click[0] + 1, *click, 0) for click in clicks], sheet.NOTE).tobytes(), synth=CLICK
    )


def excerpt(whole: Sheet, start: int, end: int) -> Sheet:
    """Only what sounds between two ticks, with every key and pedal lifted at the second."""
    strips = {}
    for id, strip in whole.strips.items():
        notes, controls = np.frombuffer(strip.notes, sheet.NOTE), np.frombuffer(strip.controls, sheet.CONTROL)
        notes = notes[(notes["start"] < end) & (notes["start"] + notes["length"] > start)]
        notes["length"] = np.minimum(notes["length"], end - notes["start"])
        lifts = np.array([(0, end, pedal, 0) for pedal in (64, 66) if len(notes)], sheet.CONTROL)
        clips = [
            clip.model_copy(update={"end": min(clip.end, end)})
            for clip in strip.clips
            if clip.start < end and clip.end > start
        ]
        kept = {
            "notes": notes.tobytes(),
            "controls": controls[controls["start"] < end].tobytes() + lifts.tobytes(),
            "clips": clips,
        }
        strips[id] = strip.model_copy(update=kept)
    return whole.model_copy(update={"strips": strips})


def lead_in(song: Song, start: int) -> int:
    """A tick early enough that reverbs and compressors have settled by `start`."""
    return song.tempo.tick_at(max(0.0, float(song.tempo.seconds_at(start)) - LEAD_IN_SECONDS))


def first_tick(part: Sheet, latest: int) -> int:
    """Where a render must begin, for its notes to sound from their starts."""
    starts = (np.frombuffer(strip.notes, sheet.NOTE)["start"] for strip in part.strips.values())
    return min((int(each.min(initial=latest)) for each in starts), default=latest)
