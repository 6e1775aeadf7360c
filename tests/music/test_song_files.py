"""DAWproject, the original ATRI's projects, and our own bundle."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache, partial

import numpy as np
import pytest
import soundfile
import xmlschema
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from apps.music import curves, formats, timeline
from apps.music.edits import AnyEdit
from apps.music.errors import MusicError
from apps.music.records import Automation, Clip, Device, Hosted, Track
from apps.music.rows import BEND, SUSTAIN
from apps.music.time import QUARTER
from apps.projects.demo import demo_song
from apps.projects.mending import mend
from tests.music.test_midi import content
from tests.shared import DATA, needs_shared, shared_files
from tests.songs import events_of, notes_of, read_song, song_with, state, write_song

ORIGINALS = shared_files("original-atri/*.project.json") + shared_files("original-atri/*/projects/*.json")


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name.replace("_", "."), data)
    return file.getvalue()


def member(data, name):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


def mended(name, data):
    song, report = read_song(name, data)
    return song, report + mend(song)


def original(path):
    with formats.opened(path, with_files=True) as [(song, report)]:
        return song, report + mend(song)


@cache
def schema(name):
    return xmlschema.XMLSchema(DATA / f"dawproject/bitwig/{name}.xsd")


def carried(song):
    """What a DAWproject is said to carry, apart from automation."""
    names = {track.id: track.name for track in song.tracks}

    def plugin(own):
        return own and (own.model_dump(exclude={"state"}), own.state and own.state.hash)

    def strip(track):
        sound = (
            (plugin(track.instrument.plugin), track.instrument.params)
            if isinstance(track.instrument, Hosted)
            else track.instrument
        )
        sends = {names[bus]: (round(send.gain, 3), send.pre_fader) for bus, send in track.sends.items()}
        devices = [(d.effect, d.params, d.bypass, plugin(d.plugin)) for d in song.all(Device, track.id)]
        clips = [
            (
                c.name,
                c.start,
                c.length,
                c.mute,
                c.audio.file.hash,
                round(c.audio.offset, 6),
                round(c.audio.gain, 3),
                c.audio.fade_in,
            )
            if c.audio
            else (
                c.name,
                c.start,
                c.length,
                c.mute,
                c.offset,
                c.loop,
                song.rows("notes", c.id)[["start", "length", "pitch", "velocity"]].tolist(),
            )
            for c in song.all(Clip, track.id)
        ]
        events = sorted(row[1:] for row in timeline.read(song, track.id, "events").tolist())
        return (
            track.kind,
            track.color,
            round(track.gain, 3),
            track.pan,
            track.mute,
            track.solo,
            names[track.output],
            sound,
            sends,
            devices,
            clips,
            events,
        )

    return (
        song.head.title,
        song.head.tempos,
        song.head.meters,
        song.head.sections,
        {t.name: strip(t) for t in song.tracks},
    )


def lines(song):
    ticks = np.arange(0, song.end + 1, QUARTER // 7)
    return {
        (song.get(Track, lane.track_id).name, lane.param.partition(":")[0]): np.interp(
            ticks, *curves.polyline(lane.points)
        ).clip(-40)
        for lane in song.all(Automation)
    }


def assert_round_trips(song):
    again = mended("a.atri", write_song("a.atri", song)[0])[0]
    assert (state(again), again.counters, set(again.files)) == (
        state(song),
        song.counters,
        {each.hash for each in song.needs},
    )
    data = write_song("a.dawproject", song)[0]
    for name in ("Project", "MetaData"):
        schema(name).validate(io.BytesIO(member(data, f"{name.lower()}.xml")))
    again = mended("a.dawproject", data)[0]
    assert carried(again) == carried(song)
    assert lines(again).keys() == lines(song).keys()
    for key, line in lines(song).items():
        assert lines(again)[key] == pytest.approx(line, abs=0.1 if key[1] in ("gain", "send") else 1e-3)


@needs_shared
@pytest.mark.parametrize(
    "path", [each for each in shared_files("midi/**/*.mid") if "pieces" not in str(each.values) or "d_" not in each.id]
)
def test_public_midi_files_survive_the_other_formats(path):
    song = formats.read_path(path)[0]
    assert state(read_song("a.atri", write_song("a.atri", song)[0])[0]) == state(song)
    assert content(read_song("a.dawproject", write_song("a.dawproject", song)[0])[0]) == content(song)


@pytest.mark.parametrize("path", ORIGINALS)
def test_the_originals_projects_import_with_their_values_and_survive_round_trips(path):
    song, _ = original(path)
    every = (json.loads(each.read_bytes()) for each in (DATA / "original-atri").glob("*.expected.json"))
    expected = next(each for each in every if each["title"] == song.head.title)
    assert (song.head.tempos[0].bpm, song.head.meters[0].numerator) == (
        expected["tempo"],
        expected["time_signature"][0],
    )
    tracks = {track.name: track for track in song.tracks}
    for known in (each for each in expected["tracks"] if each["type"] != "automation"):
        notes = notes_of(song, tracks[known["name"]].id)
        assert (tracks[known["name"]].kind, len(notes), sum(note[1] for note in notes)) == (
            known["type"],
            known["note_count"],
            known["pitch_sum"],
        )
        assert ([float(note[0]) for note in notes[:1] + notes[-1:]] or [None, None]) == [
            known["first_start"],
            known["last_start"],
        ]
    assert_round_trips(song)
    assert [part[2] for part in content(read_song("a.mid", write_song("a.mid", song)[0])[0])] == [
        part[2]
        for part, track in zip(content(song), (t for t in song.tracks if t.instrument), strict=True)
        if not track.mute
    ]


@needs_shared
def test_the_originals_ramps_buses_and_plugin_state_are_kept():
    song, report = original(DATA / "original-atri/2-clips-cc-plugin.project.json")
    assert b"".join(song.fetch(song.get(Track, 1).instrument.plugin.state.hash)) == bytes(range(64))
    assert (len(events_of(song, BEND)) > 60, [value for _, value in events_of(song, SUSTAIN, 2)][:2]) == (
        True,
        [127, 0],
    )
    assert dict(events_of(song, 11, 2))[events_of(song, 11, 2)[0][0] + 2] == 60
    assert ("system-exclusive" in report[0], "loads only when you allow it: Invented Echo" in report[-1]) == (
        True,
        True,
    )
    song, _ = original(path := DATA / "original-atri/3-buses-automation-meter.project.json")
    assert ({lane.param for lane in song.all(Automation)}, len(song.head.tempos) > 1) == ({"gain", "pan", "@#2"}, True)
    assert (song.get(Track, 2).output, [clip.audio.file.name for clip in song.all(Clip) if clip.audio]) == (
        -2,
        ["ping.wav"],
    )
    assert any("ping.wav is missing" in line for line in mended("p.json", path.read_bytes())[1])


@needs_shared
def test_the_originals_folder_opens_with_its_active_project_first_also_as_a_zip():
    folder = DATA / "original-atri/extra-archive-layout"
    active = json.loads(
        (
            folder / f"projects/{json.loads((folder / 'project_index.json').read_bytes())['active_project_id']}.json"
        ).read_bytes()
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path in folder.rglob("*.json"):
            archive.write(path, f"data/{path.relative_to(folder)}")
    with formats.opened(folder) as songs:
        for found in (songs, formats.read_songs("data.zip", file)):
            assert (len(found), found[0][0].head.title) == (3, active["title"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_originals_aliases_and_encodings(encoding):
    events = [
        {"kind": "Note-On", "beat": 0, "pitch": 50},
        {"message": "noteoff", "beat": 2, "pitch": 50},
        {"event_type": "CC", "cc": 1, "beat": 0, "value": 0, "curveAmount": 0.5},
        {"type": "cc", "cc": 1, "beat": 2, "value": 0},
    ]
    project = {
        "title": "歌",
        "harmony_events": [{"start": 4, "chord": "Am"}],
        "tracks": [{"clips": [{"start": 8, "events": events}]}],
    }
    song, _ = mended(
        "P.JSON", json.dumps({"project": project}, ensure_ascii=False, indent=1).replace("\n", "\r\n").encode(encoding)
    )
    assert (song.head.title, song.head.chords[0].text, notes_of(song)) == ("歌", "Am", [(8, 50, 2, 96)])
    assert max(value for _, value in events_of(song, 1)) == 64


@needs_shared
def test_bitwigs_files_import_and_survive_round_trips():
    song, report = mended("canon.dawproject", (DATA / "dawproject/hifa-lang/canon.dawproject").read_bytes())
    [guitar] = song.all(Clip, 2)
    assert (song.head.title, song.head.tempos[0].bpm, song.get(Track, 1).gain) == ("Canon", 150, -10)
    assert (guitar.length, guitar.audio.seconds, len(report), min(notes_of(song))[0]) == (48 * QUARTER, 19.2, 1, 4)
    assert len(notes_of(song)) == member(
        (DATA / "dawproject/hifa-lang/canon.dawproject").read_bytes(), "project.xml"
    ).count(b"<Note ")
    assert_round_trips(song)
    song, report = mended(
        "example.dawproject", zipped(project_xml=(DATA / "dawproject/bitwig/readme-example.project.xml").read_bytes())
    )
    assert (len(notes_of(song)), notes_of(song)[0], song.get(Track, 1).instrument.plugin.format) == (
        9,
        (0, 65, 0.25, 100),
        "clap",
    )
    assert any("Drumfunk3 170bpm.wav is not in the file" in line for line in report)
    assert_round_trips(song)


def rich_song():
    song = song_with("1-2: C4 D4 E4 F4\n1 bend: 0 7\n2 sustain: 1")
    soundfile.write(wave := io.BytesIO(), np.zeros(48_000), 48_000, format="WAV")
    audio = {
        "file": dict(song.add_file("../a<b>.wav", partial(io.BytesIO, wave.getvalue()))),
        "seconds": 1,
        "offset": 0.25,
        "gain": -3,
        "fade_in": 0.1,
    }
    points = [
        {"tick": 0, "value": -30, "curve": 0.5},
        {"tick": 4 * QUARTER, "value": 0, "hold": True},
        {"tick": 6 * QUARTER, "value": -6},
    ]
    for edit in TypeAdapter(list[AnyEdit]).validate_python(
        [
            {"op": "update_song", "title": 'A <b> & "c"'},
            {"op": "set_tempo", "bpm": 90, "ramp": True},
            {"op": "set_tempo", "tick": 4 * QUARTER, "bpm": 140},
            {"op": "set_meter", "tick": 8 * QUARTER, "numerator": 7, "denominator": 8},
            {"op": "set_marker", "lane": "sections", "tick": QUARTER, "text": "间奏"},
            {"op": "update_clip", "clip_id": song.all(Clip)[0].id, "looped": True, "name": "Riff"},
            {"op": "trim_clip", "clip_id": song.all(Clip)[0].id, "start": QUARTER, "end": 20 * QUARTER},
            {"op": "add_track", "kind": "audio"},
            {"op": "add_clip", "track_id": 2, "start": 8 * QUARTER, "length": QUARTER, "audio": audio},
            {"op": "add_track", "instrument": {"kind": "synth", "preset": "Sub Bass", "params": {"cutoff": 500}}},
            {"op": "add_track", "kind": "bus"},
            {"op": "update_track", "track_id": 3, "output": -2, "pan": -0.5, "mute": True},
            {"op": "set_send", "track_id": 2, "bus_id": -1, "send": {"gain": -9, "pre_fader": True}},
            *({"op": "add_device", "track_id": 1, "effect": effect} for effect in ("compressor", "delay")),
            {"op": "add_device", "track_id": 1, "effect": "eq", "params": {"band2_gain": 3}},
            *({"op": "automate", "track_id": 1, "param": param, "points": points} for param in ("gain", "send:-1")),
            {
                "op": "automate",
                "track_id": 3,
                "param": "resonance",
                "points": [{"tick": 0, "value": 5}, {"tick": QUARTER, "value": 50}],
            },
        ]
    ):
        edit.apply(song)
    mend(song)
    return song


@needs_shared
@pytest.mark.parametrize("make", [rich_song, demo_song])
def test_everything_in_a_song_survives_round_trips(make):
    assert_round_trips(make())


FOREIGN = """<Project version="1.0"><Arrangement><Lanes timeUnit="seconds"><Lanes track="k"><Clips>
<Clip time="1" duration="4" contentTimeUnit="beats" loopStart="0" loopEnd="4"><Clips><Clip time="1" duration="1" reference="n"/></Clips></Clip>
</Clips><Points><RealPoint time="0" value="-inf" interpolation="linear"/><RealPoint time="1" value="0"/><Target parameter="v"/></Points></Lanes></Lanes></Arrangement>
<Scenes><Scene><ClipSlot><Clip time="0"><Notes id="n"><Note time="0" duration="9" key="60" vel="1"/></Notes></Clip></ClipSlot></Scene></Scenes>
<Structure><Track name="Group" id="g"><Track name="Cello" id="k" contentType="notes"><Channel><Volume id="v" unit="decibel" value="-6"/>
<Devices><Equalizer deviceRole="audioFX"><Band type="bell"><Gain unit="decibel" value="30"/><Freq unit="hertz" value="440"/></Band></Equalizer>
<Compressor deviceRole="audioFX"><Attack unit="seconds" value="0.02"/></Compressor></Devices></Channel></Track><Channel role="submix"/></Track></Structure>
<Transport><Tempo value="120"/></Transport></Project>"""


def test_another_daws_order_groups_nesting_seconds_and_common_effects():
    song, report = mended("a.dawproject", zipped(Project_XML=FOREIGN.encode("utf-16")))
    cello = song.get(Track, 1)
    assert (cello.instrument.program, cello.gain, cello.output) == (42, -6, -1)
    assert notes_of(song) == [(3, 60, 1, 127), (7, 60, 1, 127)]
    assert [d.params for d in song.all(Device, 1)] == [
        {"band1_freq": 440, "band1_gain": 18, "band1_q": 1},
        {"attack": 20},
    ]
    assert song.all(Automation)[0].points[-1].tick == 2 * QUARTER
    assert ("launcher" in report[0], "beyond" in report[1]) == (True, True)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.dawproject", b"PK", "not a zip"),
        ("a.dawproject", zipped(other_xml=""), "no project.xml"),
        (
            "a.dawproject",
            zipped(project_xml='<!DOCTYPE a [<!ENTITY b SYSTEM "notes.txt">]><Project>&b;</Project>'),
            "DOCTYPE",
        ),
        (
            "a.dawproject",
            zipped(project_xml=FOREIGN.replace('time="1" duration="4"', 'time="1" duration="1e9"')),
            "longer than",
        ),
        (
            "a.dawproject",
            zipped(
                project_xml=FOREIGN.replace(
                    '<Notes id="n">', '<Clips id="n"><Clip duration="9" reference="n"/></Clips><Notes>'
                )
            ),
            "nested",
        ),
        ("a.atri", zipped(song_json='{"format": "atri", "version": 2}'), "newer ATRI"),
        ("a.json", b'{"tracks": [{"notes": [{"pitch": "high"}]}]}', "tracks.0.notes.0.pitch"),
        ("a.json", b'{"title": "Cut", "tracks": [{"na', "cut off"),
        ("a.json", b"{}", "no tracks"),
        ("a.zip", zipped(a_txt=""), "no project"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(MusicError, match=f"^{name}: .*{cause}"):
        read_song(name, data)


def test_a_file_that_unpacks_beyond_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(formats.archives, "MAX_UNPACKED", 2**20)
    with pytest.raises(MusicError, match="unpacks to more"):
        read_song("a.atri", zipped(song_json=" " * 2**21))


@cache
def sample(kind):
    if kind == "json":
        return (DATA / "original-atri/3-buses-automation-meter.project.json").read_bytes()
    data = write_song(f"a.{kind.removesuffix(' zip')}", rich_song())[0]
    return data if kind.endswith("zip") else member(data, "song.json" if kind == "atri" else "project.xml")


@needs_shared
@pytest.mark.parametrize("kind", ["json", "atri", "dawproject", "atri zip", "dawproject zip"])
@settings(max_examples=120)
@given(st.data())
def test_an_altered_file_imports_whole_or_is_refused(kind, data):
    text = bytearray(sample(kind))
    digits = [index for index, byte in enumerate(text) if byte in b"0123456789" or kind.endswith("zip")]
    for index in sorted(data.draw(st.sets(st.sampled_from(digits), max_size=3)), reverse=True):
        text[index : index + 1] = data.draw(st.sampled_from([b"", b"0", b"9", b"-", b"-1", b"99999999", b"1e99", b"x"]))
    text = bytes(text[: len(text) - data.draw(st.sampled_from([0, 0, 0, 0, 1, 500]))])
    packed = {"atri": {"song_json": text}, "dawproject": {"project_xml": text}}.get(kind)
    song = None
    with suppress(MusicError):
        song = mended(f"a.{kind.removesuffix(' zip')}", zipped(**packed) if packed else text)[0]
    if song:
        assert state(read_song("a.atri", write_song("a.atri", song)[0])[0]) == state(song)
        write_song("a.mid", song)
