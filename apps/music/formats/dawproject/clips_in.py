"""DAWproject's notes, expression points and audio as clips."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import PureWindowsPath
from xml.etree.ElementTree import Element

import numpy as np

from apps.music import controllers
from apps.music import rows as packed
from apps.music.errors import MusicError
from apps.music.formats.archives import Archive
from apps.music.formats.dawproject import EXPRESSIONS
from apps.music.formats.dawproject.devices_in import in_decibels
from apps.music.formats.dawproject.timelines import Flattener, Frame
from apps.music.formats.dawproject.xml import flag, label, number
from apps.music.records import Asset, Audio, Clip, Point
from apps.music.rows import KEY_PRESSURE, PROGRAM, Rows
from apps.music.song import Song
from apps.music.time import MAX_TICK, QUARTER

LANES = {name: lane for lane, name in EXPRESSIONS.items()}


def whole(tick: float) -> int:
    if abs(tick) > MAX_TICK:
        raise MusicError(f"It is longer than {MAX_TICK // QUARTER:,} quarter notes.")
    return round(tick)


def points_of(points: Element, frame: Frame) -> Iterator[tuple[int, float, bool]]:
    """Each one's tick, value, and whether it holds."""
    for point in points.iterfind("*[@value]"):
        value = float(flag(point, "value", False)) if point.tag == "BoolPoint" else number(point, "value")
        yield whole(frame.tick(number(point, "time"))), value, point.get("interpolation", "hold") == "hold"


def as_points(points: Element, frame: Frame) -> list[Point]:
    return [Point(tick=max(tick, 0), value=value, hold=hold) for tick, value, hold in points_of(points, frame)]


def rows_of(leaves: Iterable[tuple[Element, Frame]], flattener: Flattener) -> tuple[Rows, Rows]:
    notes, events = [], []
    for element, frame in leaves:
        flattener.spend(len(element))
        if element.tag == "Notes":
            notes.append(_notes(element, frame))
            flattener.dropped["expression on single notes"] += len(element.findall("Note/*"))
        elif element.tag == "Points":
            events.append(_events(element, frame, flattener))
    return packed.join("notes", notes), packed.join("events", events)


def _notes(element: Element, frame: Frame) -> Rows:
    rows = []
    for note in element.findall("Note"):
        start = frame.tick(time := number(note, "time"))
        if frame.start - 0.5 <= start < frame.end:
            length = whole(min(frame.tick(time + number(note, "duration")), frame.end)) - whole(start)
            key, velocity = int(number(note, "key", 60)), round(127 * number(note, "vel", 100 / 127))
            rows.append(
                (0, whole(start), min(max(length, 1), MAX_TICK), min(max(key, 0), 127), min(max(velocity, 1), 127), 0)
            )
    return np.array(rows, packed.NOTE)


def _events(points: Element, frame: Frame, flattener: Flattener) -> Rows:
    target = points.find("Target")
    name = "" if target is None else target.get("expression", "")
    numbered = {"channelController": (0, "controller"), "polyPressure": (KEY_PRESSURE, "key")}.get(name)
    if (lane := numbered[0] + int(number(target, numbered[1])) % 128 if numbered else LANES.get(name)) is None:
        flattener.dropped["automation inside clips"] += 1
        return packed.join("events", [])
    scale = {"normalized": 1, "percent": 0.01}.get(points.get("unit", "normalized"))
    low, high = packed.lane_range(lane)
    scale, offset = (
        (1, 0)
        if lane == PROGRAM
        else (4096, 0)
        if points.get("unit") == "semitones"
        else (1, 0)
        if scale is None
        else (scale * (high - low), low)
    )
    corners, parts = sorted(points_of(points, frame), key=lambda corner: corner[0]), []
    for (tick, value, hold), (end, following, _) in pairwise([*corners, *corners[-1:]]):
        ticks = (
            np.array([tick]) if hold or end == tick or value == following else np.arange(tick, end, controllers.STEP)
        )
        flattener.spend(len(ticks))
        parts.append(
            controllers.curve(
                lane, ticks, offset + scale * (value + (following - value) * (ticks - tick) / max(end - tick, 1))
            )
        )
    events = packed.join("events", parts)
    return events[(events["start"] >= frame.start) & (events["start"] < frame.end)]


class Sounds:
    """Makes audio clips, reading each file once."""

    def __init__(self, song: Song, archive: Archive, flattener: Flattener, remarks: list[str]) -> None:
        self.song, self.archive, self.flattener, self.remarks = song, archive, flattener, remarks
        self.known: dict[str, Asset | None] = {}

    def _file(self, reference: Element | None) -> Asset | None:
        path = "" if reference is None else reference.get("path", "")
        if path not in self.known:
            opener = None if flag(reference, "external", False) else self.archive.opener(path)
            name = PureWindowsPath(path).name[:200]
            self.known[path] = opener and self.song.add_file(name, opener)
            self.remarks += [f"{name} is not in the file, so its clips were left out."] * (not opener)
        return self.known[path]

    def clip(self, audio: Element, frame: Frame) -> Clip | None:
        """On no track yet."""
        flattener, seconds = self.flattener, number(audio, "duration")
        inner = frame if frame.unit == "seconds" else flattener.anchored(frame, "seconds", frame.tick(0), 0)
        first, last = max(inner.tick(0), frame.start, 0), min(inner.tick(seconds), frame.end)
        if not (file := self._file(audio.find("File"))) or whole(last) <= whole(first):
            return None
        played = flattener.seconds_at(last) - flattener.seconds_at(first)
        if abs(inner.time(last) - inner.time(first) - played) > 0.005 * played:
            self.remarks.append(f"{file.name} was stretched to the tempo, and now plays at its own speed.")
        outer = frame.clips[0] if frame.clips else audio
        gain = next((p for p in outer.iter("Points") if p.find("Target[@expression='gain']") is not None), None)
        unit = 1 if outer.get("fadeTimeUnit") == "seconds" else played / (last - first) * QUARTER
        fades = {
            own: abs(number(outer, name)) * unit
            for own, name in (("fade_in", "fadeInTime"), ("fade_out", "fadeOutTime"))
        }
        level = 0 if gain is None else in_decibels(gain, number(gain.find("RealPoint"), "value", 1))
        sound = Audio(file=file, seconds=seconds, offset=max(0, round(inner.time(first), 9)), gain=level, **fades)
        place = {"start": whole(first), "length": whole(last) - whole(first), "mute": not flag(outer, "enable", True)}
        return Clip(id=self.song.new_ids(), track_id=0, name=label(outer), audio=sound, **place)
