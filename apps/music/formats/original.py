"""Projects of the program that ATRI replaces: a lone JSON file, its data folder, or a zip of that folder."""

import base64
import io
import json
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import IO

import numpy as np

from apps.music import curves
from apps.music.edits.tracks import AddTrack
from apps.music.errors import MusicError
from apps.music.formats import original_schema as old
from apps.music.formats.archives import MAX_TEXT, Archive
from apps.music.formats.original_clips import add_clips, bowed
from apps.music.formats.reports import left_out
from apps.music.records import (
    MASTER,
    Audio,
    Automation,
    Clip,
    Device,
    Hosted,
    Marker,
    Plugin,
    Point,
    Send,
    Synth,
    Track,
    decibels,
)
from apps.music.selection import ticks
from apps.music.song import Opener, Song
from apps.music.time import Meter, Tempo

Read = tuple[Song, list[str]]
SINE = Synth(
    preset="Whistle Lead",
    params={"wave2_level": 0, "noise": 0, "attack": 1, "release": 10, "lfo_pitch": 0, "voices": 0, "glide": 0},
)
CENTRED = 0.5**0.5  # its pan took this from every stage, so a bus was 3 dB quieter than the direct way
RANGES = {"track_pan": (-1, 1), "plugin_parameter": (0, 1), "tempo_bpm": (1, 999)}
BOW_STEPS = 16


def read_zip(file: IO[bytes]) -> list[Read]:
    archive = Archive(file)
    return _read_all({name: opener for name in archive.members if (opener := archive.opener(name))})


def read_folder(path: Path) -> list[Read]:
    """Or one project of it, with the sound files that lie near. No link is followed: it could lead out of a workspace."""
    root = path if path.is_dir() else path.parent
    root = root.parent if root.name == "projects" else root
    folders = [root, *(each for each in (root / "projects", root / "audio") if not each.is_symlink())]
    found = (each for folder in folders for each in folder.glob("*") if not each.is_symlink())
    files = {each.relative_to(root).as_posix().lower(): _opener(each) for each in (*found, path) if each.is_file()}
    return _read_all(files, None if path.is_dir() else path.relative_to(root).as_posix().lower())


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _read_all(files: dict[str, Opener], only: str | None = None) -> list[Read]:
    """The one that was open comes first. Beside a projects folder, project.json is stale."""

    def read(name: str) -> bytes:
        with files[name]() as file:
            return file.read(MAX_TEXT)

    def matching(pattern: str) -> list[str]:
        return sorted(name for name in files if re.fullmatch(rf"(.*/)?{pattern}\.json", name))

    names = [only] if only else matching("projects/[^/]+") or matching("project") or matching("[^/]+")[:1]
    if not names:
        raise MusicError("It holds no project of the original ATRI: neither project.json nor a projects folder.")
    index = b"".join(map(read, matching("project_index"))).decode(errors="replace").lower()
    names.sort(key=lambda name: Path(name).stem not in index)
    by_name = {Path(name).name: opener for name, opener in files.items()}
    return [read_project(read(name), lambda name: by_name.get(name.lower())) for name in names]


def read_project(data: bytes, find: Callable[[str], Opener | None] = lambda name: None) -> Read:
    """`find` is given only a file's last name, never the path that the project states."""
    parsed = json.loads(data)
    parsed = parsed["project"] if isinstance(parsed, dict) and isinstance(parsed.get("project"), dict) else parsed
    if not isinstance(parsed, dict) or "tracks" not in parsed:
        raise MusicError("It is not a project of the original ATRI: it has no tracks.")
    return Importer(old.Project.model_validate(parsed), find).read()


class Importer:
    def __init__(self, project: old.Project, find: Callable[[str], Opener | None]) -> None:
        self.project, self.find, self.song = project, find, Song.bare(project.title or "Untitled")
        self.dropped, self.missing = Counter[str](), dict[str, None]()
        self.ids: dict[int, int] = {}
        self.slots: dict[tuple[int, str], int | None] = {}  # a device's id, or None for an instrument

    def read(self) -> Read:
        project, song = self.project, self.song
        first = old.MeterEvent(numerator=project.time_signature[0], denominator=project.time_signature[1])
        meters = {ticks(each.beat): each for each in (first, *project.meter_events)}
        chords = {ticks(each.beat): each.text for each in project.harmony_events if each.text}
        song.put(
            song.head.changed(
                tempos=[Tempo(bpm=project.tempo)],
                meters=[
                    Meter(
                        tick=tick,
                        numerator=m.numerator,
                        denominator=m.denominator if m.denominator in (2, 8, 16, 32) else 4,
                    )
                    for tick, m in sorted(meters.items())
                ],
                chords=[Marker(tick=tick, text=text) for tick, text in sorted(chords.items())],
            )
        )
        self._strip(song.get(Track, MASTER), project.master_bus)
        strips = [(each, self._track(each)) for each in project.tracks if each.kind != "automation"]
        for each, id in strips:
            self._route(song.get(Track, id), each)
        for lane in project.tracks:
            if lane.kind == "automation" and lane.automation.points and not self._automate(lane):
                self.dropped["automation lanes that are muted or move nothing"] += 1
        lost = "is missing. Import the whole folder or a zip of it, or allow the files beside the project."
        return song, [*left_out(self.dropped), *(f"{name} {lost}" for name in self.missing)]

    def _track(self, old_track: old.Track) -> int:
        song, kind = self.song, old_track.kind
        track = AddTrack.model_validate({"kind": kind, "name": old_track.name or None, "instrument": SINE}).add(song)
        self.ids[next(id for id in range(old_track.id, old_track.id + 1000) if id not in self.ids)] = track.id
        self._strip(track, old_track)
        clips = old_track.clips
        if clips is None and (notes := old_track.notes):
            start = min(each.start for each in (*notes, *old_track.midi_events))  # type: ignore[attr-defined]
            for each in (*notes, *old_track.midi_events):
                each.start -= start  # type: ignore[attr-defined]
            clips = [old.Clip(name=track.name, start=start, duration=0, notes=notes, events=old_track.midi_events)]
        own = [clip for clip in clips or () if (clip.type == "audio") == (kind == "audio") and kind != "bus"]
        self.dropped["clips on the wrong kind of track"] += len(clips or ()) - len(own)
        self.dropped["switches to mono"] += old_track.channel_type.startswith("mono")
        if kind == "instrument":
            add_clips(song, track.id, own, self.dropped)
        for clip in own if kind == "audio" else ():
            if not (opener := self.find(name := PureWindowsPath(clip.path).name)):
                self.missing[name[:200]] = None
                continue
            audio = Audio(
                file=song.add_file(name, opener), seconds=0, offset=max(clip.offset, 0), gain=decibels(clip.gain)
            )
            place = {"start": ticks(clip.start), "length": ticks(max(clip.duration, 0.25))}
            song.put(Clip(id=song.new_ids(), track_id=track.id, name=clip.name, audio=audio, **place))
        return track.id

    def _strip(self, track: Track, strip: old.Strip) -> None:
        song, sound = self.song, track.instrument
        slots = {slot.id: slot for slot in strip.plugin_slots}.values()
        for order, slot in enumerate(sorted(slots, key=lambda slot: (len(slot.id), slot.id))):
            if slot.type not in ("vst3", "vst2") or (slot.id == "instrument" and not sound):
                continue
            state = base64.b64decode(slot.state_b64)
            kept = song.add_file(f"{slot.name}.state", partial(io.BytesIO, state)) if state else None
            plugin = Plugin(format=slot.type, name=slot.name, vendor=slot.vendor, version=slot.version, state=kept)
            self.slots[track.id, slot.id] = id = None if slot.id == "instrument" else song.new_ids()
            if id:
                song.put(Device(id=id, track_id=track.id, effect="plugin", plugin=plugin, order=order))
            else:
                sound = Hosted(plugin=plugin)
        color = strip.color if re.fullmatch("#[0-9a-fA-F]{6}", strip.color) else track.color
        level = {"gain": _gain(track, strip.volume), "pan": min(max(strip.pan, -1), 1)}
        song.put(
            track.changed(instrument=sound, color=color, mute=strip.mute, solo=strip.solo and bool(track.id), **level)
        )

    def _route(self, track: Track, old_track: old.Track) -> None:
        def leads_back(id: int) -> bool:
            seen, ahead = set[int](), {id}
            while ahead:
                seen |= ahead
                ahead = {to for t in map(partial(self.song.get, Track), ahead) for to in (t.output, *t.sends)} - seen
            return track.id in seen

        def bus(old_id: int | None) -> int:
            to = self.ids.get(old_id or 0, MASTER)
            return to if to < 0 and not leads_back(to) else MASTER

        sends = {bus(send.bus): Send(gain=decibels(send.level * send.enabled)) for send in old_track.sends}
        sends.pop(MASTER, None)
        self.song.put(track.changed(output=bus(old_track.output_bus_id), sends=sends))

    def _automate(self, lane: old.Track) -> bool:
        song, target = self.song, lane.target
        track = song.find(Track, self.ids.get(target.track_id, 2**30))
        if (
            lane.mute
            or target.kind in ("unassigned", "time_signature_numerator")
            or not (track or target.kind == "tempo_bpm")
        ):
            return False
        device_id = (
            self.slots.get((track.id if track else 0, target.slot_id), 0) if target.kind == "plugin_parameter" else None
        )
        points = _points(lane.automation, RANGES.get(target.kind, (0, 2)))
        if not track or target.kind == "tempo_bpm":
            tempos = {0: song.head.tempos[0]} | {
                p.tick: Tempo(tick=p.tick, bpm=p.value, ramp=not p.hold) for p in points
            }
            return bool(song.put(song.head.changed(tempos=list(tempos.values()))))
        param = {"track_pan": "pan", "plugin_parameter": f"@#{target.param_index}"}.get(target.kind, "gain")
        if device_id == 0 or any((a.device_id, a.param) == (device_id, param) for a in song.all(Automation, track.id)):
            return False
        points = curves.converted(points, partial(_gain, track), 1.5) if param == "gain" else points
        if points[0].tick and param in ("gain", "pan"):  # until its first point, a lane left the control alone
            points.insert(0, Point(tick=0, value=getattr(track, param), hold=True))
        return bool(
            song.put(Automation(id=song.new_ids(), track_id=track.id, device_id=device_id, param=param, points=points))
        )


def _gain(track: Track, volume: float) -> float:
    return decibels(volume * (CENTRED if track.kind == "bus" else 1))


def _points(lane: old.Lane, usual: tuple[float, float]) -> list[Point]:
    span = (
        usual[0] if lane.value_min is None else lane.value_min,
        usual[1] if lane.value_max is None else lane.value_max,
    )
    corners, points = sorted({ticks(point.beat): point for point in lane.points}.items()), {}
    for (tick, point), (end, following) in pairwise([*corners, corners[-1]]):
        is_held = point.curve == "hold" or end == tick
        along = np.linspace(0, 1, BOW_STEPS if point.amount and not is_held else 1, endpoint=False)
        for share, value in zip(
            along, bowed(along, point.value, following.value, point.amount, span).clip(*usual), strict=True
        ):
            at = round(tick + share * (end - tick))
            points[at] = Point(tick=at, value=value, hold=is_held)
    return list(points.values())
