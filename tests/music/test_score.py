import json
from collections import Counter
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.music import controllers, timeline
from apps.music.chords import parse_chord, voice
from apps.music.edits.head import SetMeter
from apps.music.errors import MusicError
from apps.music.pitch import NAMES
from apps.music.records import Clip, Loop
from apps.music.rows import BEND, SUSTAIN
from apps.music.time import QUARTER
from tests.shared import shared_files
from tests.songs import events_of, notes_of, song_with, write

CHORDS = {
    "Cm9": "C Eb G Bb D", "Abmaj7": "Ab C Eb G", "Eb": "Eb G Bb", "Bb": "Bb D F", "Fm9": "F Ab C Eb G",
    "Gm7": "G Bb D F", "Fm7": "F Ab C Eb", "Gsus4": "G C D", "G": "G B D", "Cm": "C Eb G", "Cm7": "C Eb G Bb",
    "Dbmaj7": "C# F Ab C", "Ab/C": "C Ab Eb", "Bbm7": "Bb C# F Ab", "G7/B": "B G D F", "C6/9": "C E G A D",
    "Bm7b5": "B D F A", "Bø7": "B D F A", "Cdim7": "C Eb F# A", "C7#9": "C E G Bb Eb", "C7(b9,#11)": "C E G Bb C# F#",
    "Cm(maj7)": "C Eb G B", "CmM7": "C Eb G B", "C13": "C E G Bb D A", "C9sus4": "C F G Bb D", "Cadd9": "C E G D",
    "Cmadd9": "C Eb G D", "C+": "C E Ab", "C7+5": "C E Ab Bb", "C5": "C G", "CΔ": "C E G B", "C-7": "C Eb G Bb",
    "Csus2": "C D G", "C7alt": "C E Ab Bb C# Eb", "C/D": "D C E G", "Cm11": "C Eb G Bb D F", "Cmaj7#11": "C E G B F#",
}  # fmt: skip


def classes(symbol):
    return [NAMES.index(name) for name in CHORDS[symbol].split()]


def starts(song):
    return [note[0] for note in notes_of(song)]


@pytest.mark.parametrize("path", shared_files("scores/*/*.score"))
def test_model_written_scores_give_their_expected_notes(path):
    written = Counter(
        (start * QUARTER, pitch, length * QUARTER, velocity)
        for start, pitch, length, velocity in notes_of(song_with(path.read_text()))
    )
    expected = [
        (round(F(start) * QUARTER), what, round(F(length) * QUARTER), velocity)
        for start, what, length, velocity in json.loads((path.parent / "expected.json").read_text())[path.stem]
    ]
    plain = Counter(note for note in expected if isinstance(note[1], int))
    assert not plain - written
    rest = written - plain
    for start, symbol, length, velocity in (note for note in expected if isinstance(note[1], str)):
        chord = [note for note in rest if (note[0], *note[2:]) == (start, length, velocity)]
        pitches = sorted(note[1] for note in chord)
        assert {pitch % 12 for pitch in pitches} == set(classes(symbol[1:-1]))
        assert pitches[0] % 12 == classes(symbol[1:-1])[0]
        rest -= Counter(chord)
    assert not rest


@pytest.mark.parametrize("symbol", CHORDS)
def test_a_chord_symbol_sounds_its_tones_over_its_bass(symbol):
    pitches = voice(parse_chord(symbol))
    assert {pitch % 12 for pitch in pitches} == set(classes(symbol))
    assert min(pitches) % 12 == classes(symbol)[0]
    assert 55 <= sum(pitches) / len(pitches) <= 68


def test_chords_are_led_smoothly():
    notes = notes_of(song_with("1: {Dm7} {G7} {Cmaj7} {A7}"))
    upper = [[pitch for start, pitch, *_ in notes if start == beat][1:] for beat in range(4)]
    for before, after in zip(upper, upper[1:], strict=False):  # noqa: RUF007
        assert max(abs(a - b) for a, b in zip(before, after, strict=True)) <= 4


def test_lengths_accents_and_shares():
    assert notes_of(song_with("1: v50 C4/8. D4/8t+2! 50% E4*0.25x2 | F4/20 // the end")) == [
        (0, 60, F(3, 4), 50), (F(3, 4), 62, F(7, 3), 70), (F(37, 12), 64, F(1, 8), 50), (F(40, 12), 64, F(1, 8), 50),
        (4, 65, F(1, 10), 50),
    ]  # fmt: skip


def test_beats_follow_the_meter_map():
    song = song_with(meter=(6, 8))
    SetMeter(tick=3 * QUARTER, numerator=3, denominator=4).apply(song)
    write(song, "1-3: @2 C4*1")
    assert [(start, length) for start, _, length, _ in notes_of(song)] == [(F(1, 2), F(1, 2)), (4, 1), (7, 1)]


def test_a_range_cuts_its_last_repeat_and_each_part_starts_afresh():
    notes = notes_of(song_with("1-3,5: C4 | D4"))
    assert [(start, pitch) for start, pitch, *_ in notes] == [(0, 60), (4, 62), (8, 60), (16, 60), (20, 62)]


def test_a_write_replaces_only_the_bars_that_it_names():
    song = song_with("1-3: C4/1")
    assert write(song, "2: D4\n2: @2 E4") == "Wrote 2 notes in bar 2; removed 1, kept 0 there."
    assert [(start, pitch) for start, pitch, *_ in notes_of(song)] == [(0, 60), (4, 62), (5, 64), (8, 60)]
    write(song, "1-2: r")
    assert starts(song) == [8]
    write(song, "3: G4", replace=False)
    assert starts(song) == [8, 8]


def test_a_drum_line_replaces_only_its_drum():
    song = song_with("1 kick: xxxx\n1 D#4: x...")
    assert "removed 4, kept 1" in write(song, "1 kick: v80 Xo..")
    assert notes_of(song) == [(0, 36, F(1, 4), 100), (0, 63, F(1, 4), 96), (1, 36, F(1, 4), 40)]


def test_a_copy_takes_the_notes_as_they_stand_at_its_line():
    song = song_with("1: C4", "2 = 1 -2\n1: G4\n3-4 = 1-2 +12\n5 = 2")
    assert [pitch for _, pitch, *_ in notes_of(song)] == [67, 58, 79, 70, 58]


def test_swing_delays_offbeats_and_leaves_triplets():
    assert starts(song_with("swing 60\n1: C4/8x2 C4/8tx3\nswing16 75\n2 hat: xxxx .... .... ....")) == [
        0, F(3, 5), 1, F(4, 3), F(5, 3), 4, F(35, 8), F(9, 2), F(39, 8),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "scores", [("1: v100 C4x4\n1 vel: 60 100",), ("1 vel: 60 100\n1: v100 C4x4",), ("1: v100 C4x4", "1 vel: 60 100")]
)
def test_a_hairpin_scales_each_note_once(scores):
    assert [note[3] for note in notes_of(song_with(*scores))] == [60, 70, 80, 90]


def test_a_ramp_passes_through_its_values_and_replaces_only_its_lane():
    song = song_with("1-2 cc11: 0 5\n1 cc1: 9", "1-2 cc11: 40 110 60")
    events = events_of(song, 11)
    assert (events[0], events[-1][1], dict(events)[4]) == ((0, 40), 60, 110)
    assert events_of(song, 1) == [(0, 9)]


def test_the_pedal_is_retaken_and_lifted():
    pedal = events_of(song_with("1 sustain: 1 3"), SUSTAIN)
    assert pedal == [(0, 127), (2, 0), (F(33, 16), 127), (4 - F(1, QUARTER), 0)]


@pytest.mark.parametrize("semitones", [1, -2, 7, -12])
def test_a_bend_is_in_semitones_whatever_its_depth(semitones):
    song = song_with(f"2 bend: 0 {semitones} 0")
    events = timeline.read(song, 1, "events")
    depth = controllers.bend_range(events[events["start"] <= 6 * QUARTER])
    assert dict(events_of(song, BEND))[6] / 8192 * depth == pytest.approx(semitones, abs=0.01)
    assert controllers.bend_range(events) == 2


def test_writes_make_and_extend_clips():
    song = song_with("3: C4", "4: C4*6", "9: C4")
    assert [(clip.start / QUARTER, clip.end / QUARTER) for clip in song.all(Clip)] == [(8, 20), (32, 36)]
    assert starts(song) == [8, 12, 32]


def test_a_write_beside_a_trimmed_clip_reveals_nothing():
    song = song_with("1: C4 | D4")
    song.put(song.all(Clip)[0].changed(length=4 * QUARTER))
    write(song, "2: E4")
    assert [pitch for _, pitch, *_ in notes_of(song)] == [60, 64]


def test_a_write_inside_a_loop_unrolls_it():
    song = song_with("1: C4")
    song.put(song.all(Clip)[0].changed(length=16 * QUARTER, loop=Loop(local_start=0, length=4 * QUARTER)))
    write(song, "3: D4")
    assert [pitch for _, pitch, *_ in notes_of(song)] == [60, 60, 62, 60]
    assert song.all(Clip)[0].loop is None


@pytest.mark.parametrize(
    ("score", "message"),
    [
        ("1: C4\n\n5: C4 | C4x4 D4", r"Line 3, bar 6: \"D4\" starts on beat 5.*Put \|"),
        ("2: C", "Line 1, bar 2: .*no octave"),
        ("2: Dm7/2", "braces"),
        ("2: {Hm}", "not a chord symbol"),
        ("2: [C4 E4", "not closed"),
        ("2: C4 /8", "Join it"),
        ("2: v200 C4", "v1 to v127"),
        ("2: @5 C4", "outside the bar"),
        ("2: A9", "out of range"),
        ("2: C4/0", "no usable length"),
        ("0: C4", "count from 1"),
        ("4-2: C4", "Write 2-4"),
        ("C4 D4", "Line 1: Start the line with its bars"),
        ("3 kick: x.x..", "Line 1, bar 3: The bar has 5 steps.*4, 8, 12, 16, 24 or 32"),
        ("3 hihat: x...", "kick, rim"),
        ("3: x... x...", "Name the drum"),
        ("3 = 1", "no notes in bar 1"),
        ("1: G9\n2 = 1 +1", "Line 2, bar 2: Transposing"),
        ("1 cc11: 300", "0 to 127"),
        ("1 cc200: 3", "cc0 to cc127"),
        ("99999999: C4", "ends by bar 10000"),
        ("1-9999: C4/64x64", "at most 250,000"),
        ("// nothing", "no lines"),
    ],
)
def test_an_error_names_the_line_the_bar_and_the_fix(score, message):
    with pytest.raises(MusicError, match=message):
        song_with(score)


PIECES = [*"1,:= \n|r[]/8t.*x!v%@+-0", "2-3", "C4", "{G7}", "kick", "cc1", "bend", "vel", "sustain", "swing "]


@given(st.sampled_from(["", "1:", "1-2 kick:", "2 bend:", "1 sustain:", "3 ="]), st.lists(st.sampled_from(PIECES)))
def test_any_text_is_written_or_clearly_refused(head, pieces):
    song = song_with("1: C4")
    try:
        write(song, head + "".join(pieces))
    except MusicError as error:
        assert len(str(error)) > 20
    else:
        assert all(length > 0 and 1 <= velocity <= 127 for _, _, length, velocity in notes_of(song))
