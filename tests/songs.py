"""Small songs for tests."""

import io
from fractions import Fraction
from pathlib import Path

from apps.music import timeline
from apps.music.edits.head import SetMeter
from apps.music.edits.notes import WriteScore
from apps.music.edits.tracks import AddTrack
from apps.music.formats import WRITERS, read_songs
from apps.music.records import TABLES, Sampler
from apps.music.song import Song
from apps.music.time import QUARTER


def song_with(*scores, meter=(4, 4), instrument=None):
    song = Song.new()
    SetMeter(numerator=meter[0], denominator=meter[1]).apply(song)
    AddTrack(instrument=instrument or Sampler()).apply(song)
    for score in scores:
        write(song, score)
    return song


def write(song, score, track_id=1, replace=True):
    return WriteScore(track_id=track_id, score=score, replace=replace).apply(song)


def notes_of(song, track_id=1):
    """(start, pitch, length, velocity), in quarter notes."""
    rows = timeline.read(song, track_id, "notes").tolist()
    return sorted(
        (Fraction(start, QUARTER), pitch, Fraction(length, QUARTER), v) for _, start, length, pitch, v, _ in rows
    )


def events_of(song, lane, track_id=1):
    rows = timeline.read(song, track_id, "events").tolist()
    return [(Fraction(start, QUARTER), value) for _, start, own, value in rows if own == lane]


def state(song):
    """All that a song holds, down to rows that have lost their clip."""
    rows = {(kind, clip): song.rows(kind, clip).tolist() for kind, clip in song.written}
    return {table: song.all(kind) for table, kind in TABLES.items()}, {
        key: value for key, value in rows.items() if value
    }


def write_song(name, song):
    """The file's bytes and the report."""
    report = WRITERS[Path(name).suffix](file := io.BytesIO(), song)
    return file.getvalue(), report


def read_song(name, data):
    return read_songs(name, io.BytesIO(data))[0]
