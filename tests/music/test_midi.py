import io
import json
import struct

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.music import rows, timeline
from apps.music.edits.head import SetMarker, SetMeter, SetTempo
from apps.music.edits.tracks import AddTrack, UpdateTrack
from apps.music.errors import MusicError
from apps.music.formats import read_path
from apps.music.records import Sampler
from apps.music.time import QUARTER
from tests.shared import DATA, shared_files
from tests.songs import events_of, notes_of, read_song, song_with, write, write_song


def smf(*tracks, division=96, format=1):
    chunks = [bytes.fromhex(track + "00ff2f00") for track in tracks]
    body = b"".join(b"MTrk" + struct.pack(">I", len(chunk)) + chunk for chunk in chunks)
    return b"MThd" + struct.pack(">IHHH", 6, format, len(tracks), division) + body


def load(data):
    return read_song("song.mid", data)[0]


def parts(song):
    return [track for track in song.tracks if track.kind == "instrument"]


def content(song):
    def columns(track, kind):
        return sorted(row[1:] for row in timeline.read(song, track.id, kind).tolist())

    return [(track.name, track.instrument, columns(track, "notes"), columns(track, "events")) for track in parts(song)]


@pytest.mark.parametrize("path", shared_files("midi/**/*.mid"))
def test_public_files_import_with_their_notes_and_survive_a_round_trip(path):
    expected = json.loads((DATA / "midi/expected.json").read_text())["files"][
        path.relative_to(DATA / "midi").as_posix()
    ]
    song, _ = read_path(path)
    notes = rows.join("notes", (timeline.read(song, track.id, "notes") for track in parts(song)))
    if known := expected["mido"]:
        assert (len(notes), notes["pitch"].sum()) == (known["notes"], known["pitch_sum"])
        if len(notes) and expected["features"]["format"] != 2:
            assert song.tempo.seconds_at(rows.ends(notes).max()) == pytest.approx(known["last_note_end_s"], abs=0.01)
        assert len(song.head.tempos) - 1 == known["tempo_changes"]
    else:
        assert len(notes) == 8
    again = load(write_song("again.mid", song)[0])
    assert content(again) == content(song)
    assert again.head.changed(title=song.head.title) == song.head


def test_each_channel_is_a_track_with_its_bank_and_its_later_programs():
    song = load(smf("00b00008 00c026 00903c40 00992440 60803c00 00892400 00c005 00903e40 60803e00", format=0))
    assert [track.instrument for track in parts(song)] == [Sampler(bank=8, program=38), Sampler(bank=128)]
    assert events_of(song, rows.PROGRAM) == [(1, 8 * 128 + 5)]


@pytest.mark.parametrize("track", ["00903c40 00803c00 60903e40 60803e00", "00803c00 00903c40 60903e40 60803e00"])
def test_an_on_and_an_off_on_one_tick_close_each_other(track):
    assert [length * QUARTER for _, _, length, _ in notes_of(load(smf(track)))] == [1, QUARTER]


def test_an_odd_key_signature_is_named_and_the_music_kept():
    song, report = read_song("odd.mid", smf("00ff59020c05 00903c40 60803c00"))
    assert (len(notes_of(song)), report) == (1, ["Left out impossible key signatures: 1."])


def test_smpte_time_and_rmid_read_like_any_file():
    data = smf("00903c40 8768803c00", division=0xE728)  # 25 frames of 40 ticks: a tick is a millisecond
    song = load(b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + data)
    assert song.tempo.seconds_at(float(notes_of(song)[0][2] * QUARTER)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Flûte traversière", "latin-1"),
        ("钢琴伴奏的旋律", "gbk"),
        ("ピアノのメロディー", "shift_jis"),
        ("Bass ♭ 贝斯", "utf-8"),
    ],
)
def test_names_read_in_the_encodings_that_people_use(name, encoding):
    text = name.encode(encoding)
    assert parts(load(smf(f"00ff03{len(text):02x}{text.hex()} 00903c40 60803c00")))[0].name == name


def test_an_export_sets_each_sound_first_keeps_drums_on_ten_and_opens_more_ports():
    song = song_with("1: C4", instrument=Sampler(bank=128, program=25))
    for id in range(2, 21):
        AddTrack(instrument=Sampler(program=id)).apply(song)
        write(song, "1: C4", id)
    UpdateTrack(track_id=2, gain=-6, pan=-1).apply(song)
    SetMeter(tick=4 * QUARTER, numerator=7, denominator=8).apply(song)
    SetTempo(tick=QUARTER, bpm=93.5).apply(song)
    SetMarker(lane="keys", tick=0, text="Ebm").apply(song)
    data, _ = write_song("out.mid", song)
    addresses = []
    for track in mido.MidiFile(file=io.BytesIO(data)).tracks[1:]:
        kinds = [message.type for message in track]
        assert kinds.index("program_change") < kinds.index("note_on")
        addresses.append((track[1].port, track[kinds.index("note_on")].channel))
    assert addresses[0] == (0, 9)
    assert len(set(addresses)) == 20
    again = load(data)
    assert again.head.changed(title="Untitled") == song.head
    assert (events_of(again, 7, 2), events_of(again, 10, 2)) == ([(0, 71)], [(0, 0)])


GOOD = smf("00ff510307a120 00ff580403021808", "00c021 00b00764 00903c40 30e00050 30803c00 00f0037e7ff7")


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "empty"), (b"<html>" * 9, "no MThd"), (GOOD[:14], "no tracks"), (GOOD[:-9], "cut off in track 2 of 2")],
)
def test_a_broken_file_is_refused_with_the_cause(data, message):
    with pytest.raises(MusicError, match=f"song.mid: .*{message}"):
        load(data)


@given(st.dictionaries(st.integers(0, len(GOOD) - 1), st.integers(0, 255), max_size=4), st.integers(0, len(GOOD)))
def test_an_altered_file_imports_or_is_refused(changes, cut):
    data = bytes(changes.get(index, byte) for index, byte in enumerate(GOOD))[: len(GOOD) - cut // 4]
    try:
        song = load(data)
    except MusicError as error:
        assert str(error).startswith("song.mid: ")
    else:
        assert len(parts(load(write_song("out.mid", song)[0]))) == len(parts(song))
