import numpy as np
import pytest

from apps.music import rows as packed
from apps.music import timeline
from apps.music.formats import read_path
from apps.music.records import Sampler
from apps.music.score.reader import read_bars
from apps.music.time import QUARTER
from tests.shared import SHARED
from tests.songs import song_with, write


def assert_round_trip(song, track):
    def ordered():
        rows = timeline.read(song, track.id, "notes")
        return np.array(sorted(rows[["pitch", "velocity", "start", "length"]].tolist()))

    before, text = ordered(), read_bars(timeline.read(song, track.id, "notes"), song.meter, track.is_drums, 10**9)[0]
    timeline.clear(song, track.id, "notes", timeline.EVERYWHERE)
    write(song, text, track.id)
    slack = max(QUARTER, song.meter.bar(1).beat) / 100
    assert (np.abs(ordered() - before).max(0) <= [0, 0, slack, slack]).all()


@pytest.mark.parametrize("path", sorted((SHARED / "data/midi/pieces").rglob("*.mid")), ids=lambda path: path.stem)
def test_a_real_piece_reads_back_and_writes_again_the_same(path):
    song = read_path(path)[0]
    for track in song.tracks:
        if len(timeline.read(song, track.id, "notes")):
            assert_round_trip(song, track)


@pytest.mark.parametrize("seed", range(12))
def test_any_notes_read_back_and_write_again_the_same(seed):
    random, song = np.random.default_rng(seed), song_with(meter=[(4, 4), (7, 8), (3, 2)][seed % 3])
    step = [1, QUARTER // 4, QUARTER // 3, QUARTER // 5][seed % 4]
    starts, lengths = (random.integers(1, most * QUARTER // step, 80) * step for most in (30, 6))
    notes = packed.make(
        "notes", start=starts, length=lengths, pitch=random.permutation(128)[:80], velocity=random.integers(1, 128, 80)
    )
    timeline.place(song, 1, "notes", notes)
    assert_round_trip(song, next(track for track in song.tracks if track.id == 1))


@pytest.mark.parametrize(
    ("text", "bank"),
    [("swing 62\n1-2: C4/8 D4 E4 F4 G4/4 A4/8 B4", 0), ("swing16 56\n1 hat: x.xx x.xx x.xx xxxx", 128)],
)
def test_swung_notes_read_back_as_they_were_written(text, bank):
    song = song_with(text, instrument=Sampler(bank=bank))
    assert read_bars(timeline.read(song, 1, "notes"), song.meter, bool(bank), 10**9)[0] == text


@pytest.mark.parametrize("seed", range(8))
def test_any_swung_notes_read_back_and_write_again_the_same(seed):
    random = np.random.default_rng(seed)
    items = [f"{random.choice(['', '60% ', '90% '])}{'CDEFGAB'[n]}4/{random.choice([8, 8, 4])}" for n in range(4)]
    song = song_with(f"swing {54 + 2 * seed}\n1: {' '.join(items)}")
    assert_round_trip(song, next(track for track in song.tracks if track.id == 1))
