"""Makes a song from a file fit what this ATRI can play, and says what that cost. Needs no database."""

from contextlib import suppress
from typing import Any

from apps.music.errors import MusicError
from apps.music.patch import Patch
from apps.music.records import Automation, Clip, Device, Hosted, Sampler, Synth, Track
from apps.music.song import Song
from apps.projects import catalog, soundness
from audio_host.errors import SoundError


def mend(song: Song) -> list[str]:
    remarks = list(dict.fromkeys([*_drop_unplayable(song), *_fit_parameters(song)]))
    soundness.check(song, Patch(records=song.patch().records))
    plugins = [
        each.plugin
        for each in (*song.all(Device), *(t.instrument for t in song.tracks))
        if isinstance(each, Device | Hosted)
    ]
    names = ", ".join(dict.fromkeys(f"{plugin.name} ({plugin.format})" for plugin in plugins if plugin))
    return remarks + [f"Its plugins keep their state, which loads only when you allow it: {names}."] * bool(names)


def describe_sounds(song: Song) -> dict[str, float]:
    """Notes the channels and rate of each sound file that can be played. Returns their seconds."""
    lengths = {}
    for file in {clip.audio.file for clip in song.all(Clip) if clip.audio}:
        from audio_host.soundfiles import describe  # PyAV is slow to import

        with suppress(KeyError, SoundError), song.files[file.hash]() as content:
            lengths[file.hash], *song.formats[file.hash] = describe(content, file.name)
    return lengths


def _drop_unplayable(song: Song) -> list[str]:
    remarks, lengths = [], describe_sounds(song)
    for clip in song.all(Clip):
        if clip.audio and clip.audio.file.hash not in lengths:
            song.drop_clip(clip)
            remarks.append(f"{clip.audio.file.name} is missing or cannot be played, so its clips were left out.")
        elif clip.audio and not clip.audio.seconds:
            song.put(clip.changed(audio=clip.audio.model_copy(update={"seconds": lengths[clip.audio.file.hash]})))
    for track in song.tracks:
        if (
            isinstance(sound := track.instrument, Sampler)
            and sound.soundfont
            and sound.soundfont.hash not in song.files
        ):
            song.put(track := track.changed(instrument=sound.model_copy(update={"soundfont": None})))
            remarks.append(f"{sound.soundfont.name} is missing, so {track} plays the factory bank.")
    return remarks


def _fit_parameters(song: Song) -> list[str]:
    remarks = []

    def fitted(track_id: int, device_id: int | None, values: dict[str, float]) -> dict[str, Any]:
        params = catalog.params_of(song, track_id, device_id)
        kept = {name: params[name].limit(value) for name, value in values.items() if name in params}
        if kept != values:
            remarks.append(
                f"Some settings on {song.get(Track, track_id)} were beyond what ATRI has, and were brought in."
            )
        return kept

    for track in song.tracks:
        if isinstance(sound := track.instrument, Synth | Hosted):
            if isinstance(sound, Synth) and sound.preset not in catalog.PRESETS:
                raise MusicError(f'It needs the synth preset "{sound.preset}", which this ATRI lacks.')
            song.put(
                track.changed(instrument=sound.model_copy(update={"params": fitted(track.id, None, sound.params)}))
            )
    for device in song.all(Device):
        song.put(device.changed(params=fitted(device.track_id, device.id, device.params)))
    for lane in song.all(Automation):
        if lane.param in (params := catalog.params_of(song, lane.track_id, lane.device_id)):
            song.put(
                lane.changed(
                    points=[p.model_copy(update={"value": params[lane.param].limit(p.value)}) for p in lane.points]
                )
            )
        else:
            song.drop(lane)
            remarks.append(
                f'Left out the automation of "{lane.param.removeprefix("@")}", which has nothing to move here.'
            )
    return remarks
