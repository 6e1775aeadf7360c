from fractions import Fraction as F

import numpy as np
import pytest
from pydantic import TypeAdapter

from apps.music import curves, timeline
from apps.music.edits import AnyEdit
from apps.music.edits.merging import AddTracksOf
from apps.music.errors import MusicError
from apps.music.instruments import SOUNDS, find_sound
from apps.music.keys import parse_key
from apps.music.records import Automation, Clip, Sampler
from apps.music.time import QUARTER, Tempo, TempoMap
from apps.playback.sheets import strip_of
from audio_host.sheet import NOTE
from tests.songs import events_of, notes_of, song_with, write_song

BAR = 4 * QUARTER


def do(song, op, **fields):
    TypeAdapter(AnyEdit).validate_python({"op": op, **fields}).apply(song)
    return song


def on_all(song, op, **fields):
    return do(song, op, track_id=1, ids=timeline.read(song, 1, "notes")["id"].tolist(), **fields)


def on_clip(song, op, **fields):
    return do(song, op, clip_id=song.all(Clip)[0].id, **fields)


def played(song):
    return [(start, pitch, length) for start, pitch, length, _ in notes_of(song)]


def test_a_tempo_ramp_takes_the_time_of_its_curve():
    tempo = TempoMap([Tempo(bpm=60, ramp=True), Tempo(tick=16 * QUARTER, bpm=120)])
    assert tempo.seconds_at(20 * QUARTER) == pytest.approx(16 * np.log(2) + 2, abs=1e-4)


def test_trimming_hides_and_cuts_notes_and_loses_none():
    song = on_clip(song_with("1: C4 D4 E4/2"), "trim_clip", start=QUARTER, end=3 * QUARTER)
    assert played(song) == [(1, 62, 1), (2, 64, 1)]
    assert played(on_clip(song, "trim_clip", start=0, end=BAR)) == [(0, 60, 1), (1, 62, 1), (2, 64, 2)]


def test_a_loop_repeats_keeps_its_phase_when_trimmed_or_split_and_shares_its_notes():
    song = on_clip(
        on_clip(song_with("2: C4/2 D4"), "update_clip", looped=True), "trim_clip", start=2 * QUARTER, end=3 * BAR
    )
    expected = [(2, 62, 2), (4, 60, 2), (6, 62, 2), (8, 60, 2), (10, 62, 2)]
    assert played(song) == expected
    assert [pitch for _, pitch, _ in played(on_all(song, "move_notes", semitones=12))] == [74, 72, 74, 72, 74]
    on_all(song, "move_notes", semitones=-12)
    assert played(do(song, "split_clips", ids=[song.all(Clip)[0].id], tick=6 * QUARTER)) == expected
    assert played(do(song, "join_clips", ids=[clip.id for clip in song.all(Clip)])) == expected
    assert len(song.all(Clip)) == 1


def test_notes_that_leave_their_clip_stay_heard():
    song = on_all(song_with("2: C4 D4"), "move_notes", ticks=-QUARTER)
    assert played(on_all(song, "resize_notes", ticks=2 * BAR)) == [(3, 60, 9), (4, 62, 9)]
    with pytest.raises(MusicError, match="before the start"):
        on_all(song, "move_notes", ticks=-BAR)


def test_quantize_has_strength_and_swing_and_counts_from_each_bar():
    def starts(score, meter=(4, 4), **options):
        return [start for start, *_ in played(on_all(song_with(score, meter=meter), "quantize", **options))]

    assert starts("1: @1.1 C4 @2.4 C4", grid=QUARTER // 2) == [0, F(3, 2)]
    assert starts("1: @1.2 C4", grid=QUARTER, strength=0.75) == [F(1, 20)]
    assert starts("1: C4/8x4", grid=QUARTER // 2, swing=60) == [0, F(3, 5), 1, F(8, 5)]
    assert starts("2: @1.2 C4", meter=(7, 8), grid=QUARTER) == [F(7, 2)]


def test_humanize_is_bounded_repeatable_and_keeps_notes_in_their_bars():
    plain = notes_of(song_with("1-16: C4x4"))
    one, two = (notes_of(on_all(song_with("1-16: C4x4"), "humanize", seed=5)) for _ in range(2))
    assert one == two != plain
    assert all(
        abs(a[0] - b[0]) <= F(1, 64) and abs(a[3] - b[3]) <= 6 and a[0] // 4 == b[0] // 4
        for a, b in zip(one, plain, strict=True)
    )


def test_legato_joins_chords():
    assert played(on_all(song_with("1: 20% [C4 E4] r D4"), "legato")) == [(0, 60, 2), (0, 64, 2), (2, 62, F(1, 5))]


def test_a_drawn_controller_replaces_its_range_only():
    song = do(
        song_with("1-2 cc1: 5\n2 cc1: 7"),
        "draw_events",
        track_id=1,
        lane=1,
        start=0,
        end=BAR,
        points=[(0, 0), (QUARTER, 2)],
    )
    assert [value for _, value in events_of(song, 1)] == [0, 1, 2, 7]


def arranged():
    song = song_with("1: C4/1 | D4 | E4")
    do(song, "set_tempo", tick=BAR, bpm=90)
    do(song, "set_marker", lane="sections", tick=2 * BAR, text="Outro")
    return do(
        song, "automate", track_id=1, param="gain", points=[{"tick": 0, "value": -30}, {"tick": 3 * BAR, "value": 0}]
    )


@pytest.mark.parametrize(
    ("op", "bar", "notes", "tempos", "outro", "gains"),
    [
        ("insert_bars", 2, [(0, 60), (8, 62), (12, 64)], [120, 120, 90, 90], 3, [-25, -20, -15, -5]),
        ("insert_bars", 1, [(4, 60), (8, 62), (12, 64)], [120, 120, 90, 90], 3, [-30, -25, -15, -5]),
        ("delete_bars", 2, [(0, 60), (4, 64)], [120, 90, 90, 90], 1, [-25, -5, 0, 0]),
        ("duplicate_bars", 1, [(0, 60), (4, 60), (8, 62), (12, 64)], [120, 120, 90, 90], 3, [-25, -25, -15, -5]),
    ],
)
def test_bars_carry_notes_tempo_markers_and_automation(op, bar, notes, tempos, outro, gains):
    song, middles = do(arranged(), op, bar=bar), (np.arange(4) + 0.5) * BAR
    assert [note[:2] for note in played(song)] == notes
    assert song.tempo.bpms[np.searchsorted(song.tempo.ticks, middles) - 1].tolist() == tempos
    assert [marker.tick for marker in song.head.sections] == [outro * BAR]
    assert np.interp(middles, *curves.polyline(song.all(Automation)[0].points)) == pytest.approx(gains, abs=0.01)


def test_inserted_bars_take_the_meter_of_their_place():
    song = do(song_with("1-3: C4"), "set_meter", tick=2 * BAR, numerator=3, denominator=4)
    do(song, "insert_bars", bar=3, count=2)
    assert [song.meter.position(int(start * QUARTER)) for start, *_ in played(song)] == ["1:1", "2:1", "5:1"]


def test_program_changes_and_articulations_pick_each_notes_sound():
    song = song_with("1: C4 D4 E4 F4", instrument=Sampler(program=40))
    do(
        song,
        "articulate",
        track_id=1,
        ids=timeline.read(song, 1, "notes")["id"][1::2].tolist(),
        articulation="pizzicato",
    )
    do(song, "add_events", track_id=1, events=[{"start": 2 * QUARTER, "lane": 130, "value": 73}])
    assert np.frombuffer(strip_of(song, song.tracks[-1]).notes, NOTE)["patch"].tolist() == [40, 45, 73, 73]
    with pytest.raises(MusicError, match="normal, pizzicato, tremolo"):
        on_all(song, "articulate", articulation="muted")


@pytest.mark.parametrize(
    ("words", "bank", "program"),
    [
        ("finger bass", 0, 33), ("Electric Bass (finger)", 0, 33), ("drums", 128, 0), ("brush kit", 128, 40),
        ("piano", 0, 0), ("tenor saxophone", 0, 66), ("warm analog pad", 0, 89), ("upright bass", 0, 32),
        ("synth bass", 0, 38), ("string ensemble", 0, 48), ("solo violin", 0, 40), ("808", 128, 25),
        ("bass drum", 128, 0), ("string bass", 0, 32), ("synth drums", 128, 24), ("808 bass", 0, 38), ("hi-hat", 128, 0),
    ],
)  # fmt: skip
def test_instruments_are_found_by_musicians_words(words, bank, program):
    assert find_sound(words, SOUNDS) == Sampler(bank=bank, program=program)


@pytest.mark.parametrize(("text", "mode"), [("CM", "major"), ("Cm", "minor"), ("C MINOR", "minor"), ("c", "major")])
def test_a_keys_mode_is_read_as_in_a_chord_symbol(text, mode):
    assert parse_key(text) == ("C", mode)


def test_an_unknown_instrument_gets_suggestions():
    with pytest.raises(MusicError, match=r"Try: .*Trumpet"):
        find_sound("trumpit", SOUNDS)


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ("delete_bars", [(0, 60, 12)]),
        ("duplicate_bars", [(0, 60, 20)]),
        ("insert_bars", [(0, 60, 4), (8, 60, 12)]),
    ],
)
def test_a_held_note_still_sounds_in_the_bars_that_an_edit_leaves_alone(op, expected):
    assert played(do(song_with("1: C4/1+1+1+1"), op, bar=2)) == expected


def test_joining_mends_a_split_note():
    song = song_with("1: C4/1+1")
    for op, fields in (("split_clips", {"tick": BAR}), ("join_clips", {})):
        do(song, op, ids=[clip.id for clip in song.all(Clip)], **fields)
    assert played(song) == [(0, 60, 8)]


def test_cuts_leave_no_pedal_down_and_no_controller_behind():
    song = song_with("1-4: C4/4 D4 E4 F4\n1-2 sustain: 1\n2 cc7: 40")
    do(song, "delete_bars", bar=2)
    assert (events_of(song, 64)[-1], events_of(song, 7)) == ((4, 0), [(4, 40)])
    song = on_clip(song_with("1-2: C4/4 D4 E4 F4\n1-2 sustain: 1"), "trim_clip", end=BAR)
    assert timeline.performed(song, 1)[["start", "lane", "value"]].tolist()[-1] == (BAR, 64, 0)


@pytest.mark.parametrize(
    ("op", "kept"), [("delete_bars", [0, 1, 3, 4, 5]), ("duplicate_bars", [0, 1, 2, 2, 3, 4, 5, 6, 7, 8])]
)
def test_bars_keep_their_tempo_when_a_ramp_is_cut(op, kept):
    def seconds():
        return np.diff(song.tempo.seconds_at(np.arange(11) * BAR))

    song = do(do(song_with("1-12: C4/1"), "set_tempo", bpm=60, ramp=True), "set_tempo", tick=8 * BAR, bpm=180)
    before = seconds()
    do(song, op, bar=3)
    assert seconds()[: len(kept)] == pytest.approx(before[kept], abs=1e-3)


@pytest.mark.parametrize("op", ["quantize", "humanize"])
def test_a_loop_that_starts_in_mid_pattern_keeps_its_notes_apart(op):
    song = on_clip(song_with("1: C4/4 D4 E4 F4"), "update_clip", looped=True)
    on_clip(song, "trim_clip", start=2 * QUARTER, end=10 * QUARTER)
    before = played(do(song, "move_clips", ids=[song.all(Clip)[0].id], ticks=-2 * QUARTER))
    assert [(round(start), pitch) for start, pitch, _ in played(on_all(song, op))] == [note[:2] for note in before]


def test_a_copy_in_a_loop_joins_every_repeat():
    song = on_clip(on_clip(song_with("1: C4/4"), "update_clip", looped=True), "trim_clip", end=2 * BAR)
    on_all(song, "move_notes", ticks=QUARTER, semitones=4, duplicate=True)
    assert played(song) == [(0, 60, 1), (1, 64, 1), (4, 60, 1), (5, 64, 1)]


def test_ending_an_audio_loop_keeps_its_place_in_the_file():
    song = do(song_with(), "add_track", kind="audio")
    track = song.tracks[-1] if song.tracks[-1].kind == "audio" else song.tracks[-2]
    do(song, "add_clip", track_id=track.id, start=0, audio={"file": {"hash": "0" * 64, "name": "a"}, "seconds": 2})
    on_clip(on_clip(song, "update_clip", looped=True), "trim_clip", start=QUARTER, end=3 * BAR)
    first = strip_of(song, track).clips[0]
    assert strip_of(on_clip(song, "update_clip", looped=False), track).clips == [first]


def test_an_import_into_an_empty_song_keeps_its_markers():
    song = do(song_with(), "set_marker", lane="sections", tick=0, text="Verse")
    AddTracksOf(other=song_with("1: C4")).apply(song)
    assert [marker.text for marker in song.head.sections] == ["Verse"]


def test_a_midi_file_leaves_out_muted_tracks_and_says_so():
    song = do(song_with("1: C4"), "update_track", track_id=1, name="Scratch", mute=True)
    data, remarks = write_song("a.mid", song)
    assert b"Scratch" not in data
    assert "Scratch" in remarks[0]
