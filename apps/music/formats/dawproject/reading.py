"""A DAWproject as a song."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO
from xml.etree.ElementTree import Element

from apps.music import curves, timeline
from apps.music.edits.tracks import AddTrack
from apps.music.errors import MusicError
from apps.music.formats.archives import Archive
from apps.music.formats.dawproject import devices_in
from apps.music.formats.dawproject.clips_in import Sounds, as_points, rows_of, whole
from apps.music.formats.dawproject.devices_in import in_decibels
from apps.music.formats.dawproject.timelines import BEATS, Flattener, Frame
from apps.music.formats.dawproject.xml import flag, label, number, parse
from apps.music.formats.reports import left_out
from apps.music.records import MASTER, Automation, Clip, Loop, Marker, Send, Track
from apps.music.song import Song
from apps.music.time import QUARTER, Meter, Tempo


def read_dawproject(file: IO[bytes], title: str) -> tuple[Song, list[str]]:
    archive = Archive(file)
    if (root := parse(archive.read("project.xml"))).tag != "Project":
        raise MusicError("Its project.xml is not a DAWproject.")
    about = parse(archive.read("metadata.xml")) if archive.opener("metadata.xml") else Element("MetaData")
    song = Song.bare((about.findtext("Title") or "").strip()[:200] or title)
    song.put(song.head.changed(brief=(about.findtext("Comment") or "").strip()[:8000]))
    return song, Importer(root, archive, song).read()


class Importer:
    def __init__(self, root: Element, archive: Archive, song: Song) -> None:
        self.root, self.archive, self.song = root, archive, song
        self.dropped, self.remarks = Counter[str](), list[str]()
        self.by_id = {element.get("id", ""): element for element in root.iterfind(".//*[@id]")}
        self.ids: dict[str, int] = {}  # of each Track and Channel element
        self.twins: dict[tuple[int, str], int] = {}  # a track that holds both notes and audio becomes two
        self.targets: dict[str, tuple[int, int | None, str, Callable[[float], float]]] = {}

    def read(self) -> list[str]:
        self._tempo_and_meter()
        self.flattener = Flattener(self.song.tempo, self.by_id, self.dropped)
        self.sounds = Sounds(self.song, self.archive, self.flattener, self.remarks)
        strips = list(self._strips(self.root.findall("Structure/*"), MASTER))
        for id, channel, group in strips:
            self._route(self.song.get(Track, id), channel, group)
        for lanes in self.root.findall("Arrangement/Lanes") + self.root.findall("Arrangement/Markers"):
            self._lanes(lanes, BEATS, None)
        self.dropped["clips of the launcher"] += len(self.root.findall("Scenes//ClipSlot/Clip"))
        return list(dict.fromkeys([*self.remarks, *left_out(self.dropped)]))

    def _tempo_and_meter(self) -> None:
        def points(name: str, parameter: Element | None) -> list[Element]:
            id = "" if parameter is None else parameter.get("id")
            own = [
                p
                for p in self.root.iterfind("Arrangement/Lanes/Points")
                if any(t.get("parameter") == id for t in p.iter("Target"))
            ]
            return self.root.findall(f"Arrangement/{name}") + own

        tempo, meter = self.root.find("Transport/Tempo"), self.root.find("Transport/TimeSignature")
        tempos, meters = {0: Tempo(bpm=number(tempo, "value", 120))}, {0: meter}
        for lane in points("TempoAutomation", tempo):
            if lane.get("timeUnit") == "seconds":
                raise MusicError("Its tempo changes are timed in seconds, which ATRI cannot read.")
            tempos |= {
                p.tick: Tempo(tick=p.tick, bpm=p.value, ramp=not p.hold) for p in curves.apart(as_points(lane, BEATS))
            }
        for lane in points("TimeSignatureAutomation", meter):
            meters |= {whole(number(point, "time") * QUARTER): point for point in lane.iterfind("TimeSignaturePoint")}
        bars = [
            Meter(tick=tick, numerator=number(each, "numerator", 4), denominator=int(number(each, "denominator", 4)))
            for tick, each in sorted(meters.items())
        ]
        self.song.put(self.song.head.changed(tempos=[tempos[tick] for tick in sorted(tempos)], meters=bars))

    def _strips(self, elements: list[Element], group: int) -> Iterator[tuple[int, Element, int]]:
        """Each track's id, its channel, and the bus of the group that it lies in."""
        for element in (each for each in elements if each.tag in ("Track", "Channel")):
            channel, members = (
                element if element.tag == "Channel" else element.find("Channel"),
                element.findall("Track"),
            )
            role = "regular" if channel is None else channel.get("role", "regular")
            self.dropped["VCA faders"] += role == "vca"
            if role == "vca" or (channel is None and members):
                yield from self._strips(members, group)
                continue
            channel, holds = Element("Channel") if channel is None else channel, element.get("contentType", "")
            if role == "master" and not self._is_known(MASTER) and not group:
                track = self.song.get(Track, MASTER)
            else:
                is_bus = role != "regular" or members or element is channel
                kind = "bus" if is_bus else "audio" if "audio" in holds and "notes" not in holds else "instrument"
                track = AddTrack.model_validate({"kind": kind, "name": label(element) or None}).add(self.song)
            self.ids |= {each.get("id", ""): track.id for each in (element, channel) if each.get("id")}
            self._strip(track, element, channel)
            yield track.id, channel, group
            yield from self._strips(members, track.id)

    def _is_known(self, id: int) -> bool:
        return id in self.ids.values()

    def _target(self, parameter: Element | None, *target: object) -> None:
        if parameter is not None and parameter.get("id"):
            self.targets[parameter.get("id", "")] = target  # type: ignore[assignment]

    def _strip(self, track: Track, element: Element, channel: Element) -> None:
        song, sound, reading = self.song, None, (self.song, self.archive, self.remarks)
        for device in channel.findall("Devices/*"):
            role, id = device.get("deviceRole"), None
            if role == "instrument" and track.instrument and sound is None:
                sound = device
            elif role in ("instrument", "noteFX"):
                self.dropped["note effects and further instruments"] += 1
                continue
            else:
                id = song.put(devices_in.effect_of(device, track.id, *reading)).id
            for name, parameter in devices_in.parameters(device).items():
                self._target(
                    parameter, track.id, id, name, partial(devices_in.share, parameter) if name[0] == "@" else float
                )
        volume, pan, color = channel.find("Volume"), channel.find("Pan"), element.get("color", "")[:7]
        self._target(volume, track.id, None, "gain", partial(in_decibels, volume))
        self._target(pan, track.id, None, "pan", partial(_pan, pan))
        song.put(
            track.changed(
                instrument=track.instrument and devices_in.instrument_of(sound, track.name, *reading),
                gain=0 if volume is None else in_decibels(volume, number(volume, "value", 1)),
                pan=0 if pan is None else _pan(pan, number(pan, "value", 0.5)),
                mute=flag(channel.find("Mute"), "value", False),
                solo=flag(channel, "solo", False),
                color=color if re.fullmatch("#[0-9a-fA-F]{6}", color) else track.color,
            )
        )

    def _route(self, track: Track, channel: Element, group: int) -> None:
        sends = {}
        for send in channel.findall("Sends/Send") if track.id else ():
            bus, volume = self.ids.get(send.get("destination", ""), MASTER), send.find("Volume")
            gain = in_decibels(volume, number(volume, "value", 1)) if flag(send.find("Enable"), "value", True) else -96
            if bus < 0 and bus != track.id and (gain > -96 or track.id > 0):
                sends[bus] = Send(gain=gain, pre_fader=send.get("type") == "pre")
                self._target(volume, track.id, None, f"send:{bus}", partial(in_decibels, volume))
            else:
                self.dropped["sends to something other than a bus"] += gain > -96
        output = min(self.ids.get(channel.get("destination", ""), group), MASTER) if track.id else MASTER
        self.song.put(track.changed(output=MASTER if output == track.id else output, sends=sends))

    def _holder(self, id: int, kind: str) -> int:
        """The track itself if it is of this kind, or else one beside it that goes the same way."""
        if (track := self.song.get(Track, id)).kind != kind and (id, kind) not in self.twins:
            twin = AddTrack.model_validate({"kind": kind, "name": track.name}).add(self.song)
            same = {name: getattr(track, name) for name in ("gain", "pan", "mute", "output", "sends")}
            self.twins[id, kind] = self.song.put(
                twin.changed(color=track.color, **same if id > 0 else {"output": id})
            ).id
            self.remarks.append(f'"{track.name}" became two tracks, as notes and audio each need their own.')
        return self.twins.get((id, kind), id)

    def _lanes(self, element: Element, frame: Frame, id: int | None) -> None:
        flattener, id = self.flattener, self.ids.get(element.get("track", ""), id)
        if element.tag == "Lanes":
            for child in element:
                self._lanes(child, flattener.within(element, frame), id)
            return
        for leaf, own in flattener.walk(element, frame, lambda clip, frame: False):
            target = "" if (found := leaf.find("Target")) is None else found.get("parameter", "")
            if leaf.tag.lower() == "markers":
                marks = {whole(own.tick(number(each, "time"))): label(each) for each in leaf.findall("Marker")}
                self.song.put(
                    self.song.head.changed(sections=[Marker(tick=max(at, 0), text=marks[at]) for at in sorted(marks)])
                )
            elif target:
                self._automation(target, leaf, own)
            elif id is not None:
                self._clip(leaf, own, id)

    def _automation(self, target: str, points: Element, frame: Frame) -> None:
        if target not in self.targets:
            is_tempo = any(each.get("id") == target for each in self.root.findall("Transport/*"))
            self.dropped["automation of switches and unknown parameters"] += not is_tempo
            return
        track_id, device_id, param, convert = self.targets.pop(target)
        line = curves.apart(as_points(points, frame))
        if param == "gain" or param.startswith("send:"):
            line = curves.converted(line, convert, 1.5)
        else:
            line = [point.model_copy(update={"value": convert(point.value)}) for point in line]
        self.song.put(
            Automation(id=self.song.new_ids(), track_id=track_id, device_id=device_id, param=param, points=line)
        )

    def _clip(self, element: Element, frame: Frame, id: int) -> None:
        """Notes keep their clip's window and loop. Audio is laid flat."""
        song, flattener, content = self.song, self.flattener, self.flattener.content(element)
        if any(next(each.iter("Audio"), None) is not None for each in (element, *content)):
            for leaf, own in flattener.walk(element, frame, lambda clip, frame: True):
                if leaf.tag == "Audio" and (sound := self.sounds.clip(leaf, own)):
                    song.put(sound.changed(track_id=self._holder(id, "audio")))
            if next(element.iter("Note"), None) is None:
                return
        start, end = map(whole, flattener.edges(element, frame))
        keeps_window = (
            element.tag == "Clip" and element.get("contentTimeUnit", frame.unit) == "beats" and 0 <= start < end
        )
        parts = [(child, BEATS) for child in content] if keeps_window else [(element, frame)]
        leaves = (leaf for part in parts for leaf in flattener.walk(*part, lambda clip, frame: True))
        notes, events = rows_of(leaves, flattener)
        if keeps_window and (len(notes) or len(events) or song.get(Track, id).instrument):
            first, last, offset = (
                whole(number(element, name) * QUARTER) for name in ("loopStart", "loopEnd", "playStart")
            )
            loop = Loop(local_start=first, length=last - first) if first < last and offset < last else None
            window = {"start": start, "length": end - start, "offset": offset, "loop": loop, "name": label(element)}
            clip = Clip(
                id=song.new_ids(),
                track_id=self._holder(id, "instrument"),
                mute=not flag(element, "enable", True),
                **window,
            )
            song.write("notes", song.put(clip).id, add=notes)
            song.write("events", clip.id, add=events)
        elif len(notes := notes[notes["start"] >= 0]) + len(events := events[events["start"] >= 0]):
            timeline.fill(song, self._holder(id, "instrument"), notes, events)


def _pan(parameter: Element | None, value: float) -> float:
    low, high = number(parameter, "min"), number(parameter, "max", 1)
    return round(min(max(2 * (value - low) / (high - low) - 1, -1), 1), 6) if low < high else 0
