"""Refuses a change that would leave a song which the audio host cannot play."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from apps.music.errors import MusicError
from apps.music.patch import Patch
from apps.music.records import MASTER, TABLES, Asset, Automation, Device, Hosted, Synth, Track, files_of
from apps.music.song import Song
from apps.projects import catalog
from audio_host.params import Param

ROUTING = ("output", "sends", "sidechain")


def check(song: Song, patch: Patch) -> list[Asset]:
    """Returns the files that the change brings into use."""
    files, is_rerouted = list[Asset](), False
    for table, id, before, after in patch.records:
        if not after:
            continue
        fresh = {name for name, value in after.items() if not before or before[name] != value}
        is_rerouted |= any(after[name] is not None for name in fresh.intersection(ROUTING))
        if table == Track.table and fresh & {"instrument", "sends"}:
            _check_track(song, song.get(Track, id))
        elif table == Device.table:
            device = song.get(Device, id)
            _check_values(catalog.params_of(song, device.track_id, id), device.params.items())
            if device.sidechain is not None and (device.plugin or not catalog.effect(device.effect).has_sidechain):
                raise MusicError(f"The {device.effect} has no sidechain.")
        elif table == Automation.table:
            lane = song.get(Automation, id)
            params = catalog.params_of(song, lane.track_id, lane.device_id)
            _check_values(params, [(lane.param, None), *((lane.param, point.value) for point in lane.points)])
        if fresh & {"instrument", "frozen", "plugin", "audio"}:
            files += files_of(song.get(TABLES[table], id))
    if is_rerouted:
        _check_routing(song)
    return files


def _check_track(song: Song, track: Track) -> None:
    if isinstance(sound := track.instrument, Hosted):
        _check_values(catalog.Open(), sound.params.items())
    if isinstance(sound, Synth):
        if sound.preset not in catalog.PRESETS:
            raise MusicError(f'The synth has no preset "{sound.preset}". Use one of: {", ".join(catalog.PRESETS)}.')
        _check_values({param.name: param for param in catalog.SYNTH_PARAMS}, sound.params.items())
    for lane in song.all(Automation, track.id):
        if lane.param not in catalog.params_of(song, track.id, lane.device_id):
            raise MusicError(
                f"That would leave the automation of {lane.param} on {track} with nothing to move. Remove it first."
            )


def _check_values(params: Mapping[str, Param], values: Iterable[tuple[str, float | None]]) -> None:
    for name, value in values:
        if name not in params:
            raise MusicError(f'There is no parameter "{name}" there. Use one of: {", ".join(params)}.')
        if value is not None and params[name].limit(value) != value:
            raise MusicError(f"{name} cannot be {value:g}. Use {params[name].describe_range()}.")


def _check_routing(song: Song) -> None:
    graph: TopologicalSorter[int] = TopologicalSorter()
    for track in song.tracks:
        if track.id == MASTER and (track.output or track.sends):
            raise MusicError("The master goes to the loudspeakers and nowhere else.")
        for target in [*track.sends, *([track.output] if track.id != MASTER else [])]:
            if song.get(Track, target).id > 0 or (target == MASTER and target in track.sends):
                raise MusicError(f"Only a bus can be fed by another track, and {song.get(Track, target)} is not one.")
            graph.add(target, track.id)
    for device in song.all(Device):
        if device.sidechain is not None:
            graph.add(device.track_id, song.get(Track, device.sidechain).id)
    try:
        graph.prepare()
    except CycleError as error:
        names = " → ".join(song.get(Track, id).name for id in error.args[1])
        raise MusicError(f"That routing would feed back on itself: {names}.") from None
