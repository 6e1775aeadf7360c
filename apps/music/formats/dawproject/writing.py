"""A song as a DAWproject."""

import zipfile
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import IO
from xml.etree.ElementTree import Element

import numpy as np

from apps.music import curves, timeline
from apps.music.formats.archives import pack
from apps.music.formats.dawproject import BANDS, COMMON, EXPRESSIONS, PLUGINS
from apps.music.formats.dawproject.xml import NOT_XML, add, text_of
from apps.music.formats.reports import articulated_notes, left_out
from apps.music.records import (
    MASTER,
    Asset,
    Audio,
    Automation,
    Clip,
    Device,
    Hosted,
    Plugin,
    Sampler,
    Synth,
    Track,
    amplitude,
)
from apps.music.rows import KEY_PRESSURE, PROGRAM, lane_range
from apps.music.song import Song
from apps.music.time import QUARTER

STATES = {"vst3": ".vstpreset", "au": ".aupreset", "vst2": ".fxb", "clap": ".clap-preset"}


def write_dawproject(file: IO[bytes], song: Song) -> list[str]:
    exporter, about, head = Exporter(song), Element("MetaData"), song.head
    add(about, "Title").text, add(about, "Comment").text = NOT_XML.sub(" ", head.title), NOT_XML.sub(" ", head.brief)
    with zipfile.ZipFile(file, "w") as archive:
        pack(archive, "metadata.xml", text_of(about))
        pack(archive, "project.xml", text_of(exporter.project()))
        for path, needed in exporter.files.items():
            if needed.hash in song.files:
                pack(archive, path, song.files[needed.hash])
    own = sum(isinstance(track.instrument, Sampler | Synth) for track in song.tracks)
    own += sum(device.effect not in (*COMMON, "eq", "plugin") for device in song.all(Device))
    counts = {
        "keys, chord symbols and lyrics": len(head.keys) + len(head.chords) + len(head.lyrics),
        "articulations": articulated_notes(song),
        "sidechains": sum(device.sidechain is not None for device in song.all(Device)),
        "frozen audio": sum(bool(track.frozen) for track in song.tracks),
        "missing files": sum(needed.hash not in song.files for needed in exporter.files.values()),
    }
    return left_out(counts) + [
        f"{own} instruments and effects are ATRI's own. Another DAW needs others in their place."
    ] * bool(own)


def _id(track_id: int, device_id: int | None, param: str) -> str:
    return f"p{track_id}.{device_id or 0}.{param.encode().hex()}"


class Exporter:
    def __init__(self, song: Song) -> None:
        self.song, self.files, self.lanes = song, dict[str, Asset](), song.all(Automation)

    def project(self) -> Element:
        song, head, root = self.song, self.song.head, Element("Project", version="1.0")
        add(root, "Application", name="ATRI", version=version("atri"))
        transport = add(root, "Transport")
        add(transport, "Tempo", id="tempo", name="Tempo", unit="bpm", min=1, max=2000, value=head.tempos[0].bpm)
        add(transport, "TimeSignature", id="meter", **head.meters[0].model_dump(exclude={"tick"}))
        structure, arrangement = add(root, "Structure"), add(root, "Arrangement")
        lanes = add(arrangement, "Lanes", timeUnit="beats")
        for track in sorted(song.tracks, key=lambda track: (track.id <= 0, track.id == MASTER)):
            self._track(structure, track)
            own = add(lanes, "Lanes", track=f"t{track.id}")
            clips = add(own, "Clips")
            for clip in song.all(Clip, track.id):
                self._audio(clips, clip, clip.audio) if clip.audio else self._notes(clips, clip)
            for lane in (lane for lane in self.lanes if lane.track_id == track.id and lane.points):
                self._automation(own, lane)
        markers = add(arrangement, "Markers", timeUnit="beats") if head.sections else root
        for section in head.sections:
            add(markers, "Marker", time=section.tick / QUARTER, name=section.text)
        tempos = add(arrangement, "TempoAutomation", timeUnit="beats", unit="bpm")
        add(tempos, "Target", parameter="tempo")
        for tempo in head.tempos:
            add(
                tempos,
                "RealPoint",
                time=tempo.tick / QUARTER,
                value=tempo.bpm,
                interpolation="linear" if tempo.ramp else "hold",
            )
        meters = add(arrangement, "TimeSignatureAutomation", timeUnit="beats")
        add(meters, "Target", parameter="meter")
        for meter in head.meters:
            add(meters, "TimeSignaturePoint", time=meter.tick / QUARTER, **meter.model_dump(exclude={"tick"}))
        return root

    def _file(self, folder: str, file: Asset, suffix: str = "") -> str:
        """Named by its hash, so that no user's text becomes a path, and then by the plain letters of its name."""
        name = PurePosixPath("".join(sign if sign.isalnum() or sign in " .-" else "_" for sign in file.name))
        path = f"{folder}/{file.hash[:12]}/{(name.stem.strip('. ') or 'file') + (suffix or name.suffix)}"
        self.files[path] = file
        return path

    def _track(self, parent: Element, track: Track) -> None:
        id, holds = track.id, "notes" if track.instrument else "audio"
        element = add(parent, "Track", id=f"t{id}", name=track.name, color=track.color, contentType=holds, loaded=True)
        is_group = any(other.output == id for other in self.song.tracks)
        role = "regular" if id > 0 else "master" if id == MASTER else "submix" if is_group else "effect"
        output = None if id == MASTER else f"c{track.output}"
        channel = add(element, "Channel", id=f"c{id}", role=role, audioChannels=2, destination=output, solo=track.solo)
        devices, sound = add(channel, "Devices"), track.instrument
        if isinstance(sound, Hosted):
            self._plugin(devices, id, None, sound.plugin, sound.params, True)
        elif isinstance(sound, Synth):
            self._device(
                devices,
                "BuiltinDevice",
                id,
                None,
                sound.params,
                True,
                deviceID="atri.synth",
                deviceName="ATRI synth",
                name=sound.preset,
            )
        elif sound:
            facts = {
                "deviceID": "atri.sampler",
                "deviceName": "ATRI sampler",
                "comment": sound.soundfont and sound.soundfont.name,
            }
            sampler = self._device(
                devices, "BuiltinDevice", id, None, {"bank": sound.bank, "program": sound.program}, True, **facts
            )
            if sound.soundfont:
                add(sampler, "State", path=self._file("banks", sound.soundfont))
        for device in self.song.all(Device, id):
            if device.plugin:
                self._plugin(devices, id, device.id, device.plugin, device.params, not device.bypass)
            else:
                self._effect(devices, device)
        add(channel, "Mute", name="Mute", value=track.mute)
        add(
            channel,
            "Pan",
            id=_id(id, None, "pan"),
            name="Pan",
            unit="normalized",
            min=0,
            max=1,
            value=(track.pan + 1) / 2,
        )
        sends = add(channel, "Sends")
        for bus, send in track.sends.items():
            sent = add(sends, "Send", destination=f"c{bus}", type="pre" if send.pre_fader else "post")
            _volume(sent, _id(id, None, f"send:{bus}"), send.gain)
        _volume(channel, _id(id, None, "gain"), track.gain)

    def _device(
        self,
        parent: Element,
        tag: str,
        track_id: int,
        id: int | None,
        params: dict[str, float],
        is_on: bool,
        **facts: object,
    ) -> Element:
        device = add(parent, tag, deviceRole="audioFX" if id else "instrument", loaded=True, **facts)
        moved = [a.param for a in self.lanes if (a.track_id, a.device_id) == (track_id, id) and (id or a.is_of_synth)]
        listed = add(device, "Parameters")
        for name in dict.fromkeys([*params, *moved]):
            unit = {"unit": "normalized", "comment": "ATRI"} if name[0] == "@" else {"unit": "linear"}
            add(
                listed,
                "RealParameter",
                id=_id(track_id, id, name),
                name=name.removeprefix("@"),
                value=params.get(name),
                **unit,
            )
        add(device, "Enabled", name="On/Off", value=is_on)
        return device

    def _plugin(
        self, parent: Element, track_id: int, id: int | None, plugin: Plugin, params: dict[str, float], is_on: bool
    ) -> None:
        facts = {
            "name": plugin.name,
            "deviceName": plugin.name,
            "deviceID": plugin.id or None,
            "deviceVendor": plugin.vendor or None,
        }
        facts["pluginVersion"] = plugin.version if plugin.version and plugin.format != "other" else None
        device = self._device(parent, PLUGINS[plugin.format], track_id, id, params, is_on, **facts)
        if plugin.state:
            add(device, "State", path=self._file("plugins", plugin.state, STATES.get(plugin.format, "")))

    def _effect(self, parent: Element, device: Device) -> None:
        effect, params = device.effect, device.params
        tag, fields = COMMON.get(effect, ("Equalizer" if effect == "eq" else "BuiltinDevice", {}))
        facts = {"deviceID": f"atri.{effect}", "deviceName": f"ATRI {effect}", "deviceVendor": "ATRI"}
        element = self._device(parent, tag, device.track_id, device.id, params, not device.bypass, **facts)
        for field, (name, usual, unit) in fields.items():
            add(element, field, unit=unit, value=params.get(name, usual) / (1000 if unit == "seconds" else 1))
        for name, (kind, usual) in BANDS.items() if effect == "eq" else ():
            is_cut, band = name.endswith("cut"), add(element, "Band", type=kind)
            add(band, "Freq", unit="hertz", value=(hertz := params.get(name if is_cut else f"{name}_freq", usual)))
            add(band, "Gain", unit="decibel", value=(gain := params.get(f"{name}_gain", 0)))
            add(band, "Q", unit="linear", value=params.get(f"{name}_q", 1 if kind == "bell" else 0.707))
            add(band, "Enabled", value=hertz != usual if is_cut else gain != 0)

    def _notes(self, parent: Element, clip: Clip) -> None:
        times = {"time": clip.start, "duration": clip.length, "playStart": clip.offset}
        if clip.loop:
            times |= {"loopStart": clip.loop.local_start, "loopEnd": clip.loop.local_start + clip.loop.length}
        beats = {name: ticks / QUARTER for name, ticks in times.items()}
        element = add(parent, "Clip", name=clip.name or None, enable=not clip.mute and None, **beats)
        events = self.song.rows("events", clip.id)
        lanes = add(element, "Lanes") if len(events) else element
        add(lanes, "Notes").extend(
            Element(
                "Note",
                time=f"{start / QUARTER:.12g}",
                duration=f"{length / QUARTER:.12g}",
                channel="0",
                key=str(key),
                vel=f"{v / 127:.6f}",
            )
            for _, start, length, key, v, _ in self.song.rows("notes", clip.id).tolist()
        )
        # In the order of their first events, as that of a bend range's controllers matters.
        for lane in events["lane"][np.sort(np.unique(events["lane"], return_index=True)[1])].tolist():
            points, (low, high) = (
                add(lanes, "Points", unit="linear" if lane == PROGRAM else "normalized"),
                lane_range(lane),
            )
            if lane >= KEY_PRESSURE:
                add(points, "Target", expression="polyPressure", channel=0, key=lane - KEY_PRESSURE)
            else:
                add(
                    points,
                    "Target",
                    expression=EXPRESSIONS.get(lane, "channelController"),
                    channel=0,
                    controller=lane if lane < 128 else None,
                )
            for _, start, _, value in events[events["lane"] == lane].tolist():
                add(
                    points,
                    "RealPoint",
                    time=start / QUARTER,
                    value=value if lane == PROGRAM else (value - low) / (high - low),
                    interpolation="hold",
                )

    def _audio(self, parent: Element, clip: Clip, audio: Audio) -> None:
        for start, local, length in timeline.passes(clip):
            times = {
                "time": start / QUARTER,
                "duration": length / QUARTER,
                "playStart": audio.offset + local * self.song.tempo.tick_seconds(start),
            }
            fades = {
                "fadeInTime": audio.fade_in * (start == clip.start),
                "fadeOutTime": audio.fade_out * (start + length == clip.end),
            }
            units = {"contentTimeUnit": "seconds", "fadeTimeUnit": "seconds"}
            element = add(
                parent, "Clip", name=clip.name or None, enable=not clip.mute and None, **times, **fades, **units
            )
            lanes = add(element, "Lanes") if audio.gain else element
            channels, rate = self.song.formats.get(audio.file.hash, (2, 48_000))
            sound = add(lanes, "Audio", duration=audio.seconds, channels=channels, sampleRate=rate)
            add(sound, "File", path=self._file("audio", audio.file))
            if audio.gain:
                add(points := add(lanes, "Points", unit="linear"), "Target", expression="gain")
                add(points, "RealPoint", time=0, value=amplitude(audio.gain), interpolation="hold")

    def _automation(self, parent: Element, lane: Automation) -> None:
        is_gain = lane.device_id is None and (lane.param == "gain" or lane.param.startswith("send:"))
        is_pan = (lane.device_id, lane.param) == (None, "pan")
        element = add(parent, "Points", unit="normalized" if is_pan or lane.param[0] == "@" else "linear")
        add(element, "Target", parameter=_id(lane.track_id, lane.device_id, lane.param))
        line = curves.converted(lane.points, amplitude, 1) if is_gain else curves.converted(lane.points, float)
        for point in line:
            value = (point.value + 1) / 2 if is_pan else point.value
            add(
                element,
                "RealPoint",
                time=point.tick / QUARTER,
                value=value,
                interpolation="hold" if point.hold else "linear",
            )


def _volume(parent: Element, id: str, gain: float) -> None:
    add(
        parent, "Volume", id=id, name="Volume", unit="linear", min=0, max=max(2, amplitude(gain)), value=amplitude(gain)
    )
