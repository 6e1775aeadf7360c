"""Requests to an agent, each with a grader that sees only the song before and after."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from apps.music import timeline
from apps.music.edits.head import SetChords, SetMarker, SetTempo
from apps.music.edits.notes import WriteScore
from apps.music.edits.tracks import AddTrack
from apps.music.records import Automation, Device, Sampler, Track
from apps.music.song import Song
from apps.music.time import QUARTER
from apps.playback.sheets import sheet_of
from audio_host.library import Library
from audio_host.loudness import gated
from audio_host.offline import Job
from audio_host.survey import survey

MELODY, BASS, DRUMS, STRINGS = 1, 2, 3, 4
TRIADS = [{0, 4, 7}, {9, 0, 4}, {5, 9, 0}, {7, 11, 2}] * 2
C_MAJOR = {0, 2, 4, 5, 7, 9, 11}


def start() -> Song:
    """The song that every request starts from."""
    song = Song.new("Sketch")
    for name, bank, program in (("Melody", 0, 0), ("Bass", 0, 33), ("Drums", 128, 0), ("Strings", 0, 48)):
        AddTrack(name=name, instrument=Sampler(bank=bank, program=program)).apply(song)
    for edit in (
        SetTempo(bpm=100),
        SetMarker(lane="keys", tick=0, text="C major"),
        SetChords(bar=1, text="C | Am | F | G | C | Am | F | G"),
        WriteScore(track_id=MELODY, score="1-8: E5 G5 E5 C5 | C5 E5 A5/2 | A5/4 F5 F#5 C5 | D5 B4 G4/2"),
        WriteScore(track_id=BASS, score="1-8: C2/2 @3.1 C2 | A1 A1 | F1 F1 | G1 G1"),
        WriteScore(track_id=DRUMS, score="1-8 kick: x.x.\n1-8 hat: xxxxxxxx"),
    ):
        edit.apply(song)
    return song


class Note(NamedTuple):
    start: float
    pitch: int
    length: float
    velocity: int


def notes(song: Song, track_id: int) -> list[Note]:
    rows = timeline.read(song, track_id, "notes").tolist()
    return sorted(Note(at / QUARTER, pitch, length / QUARTER, velocity) for _, at, length, pitch, velocity, _ in rows)


@dataclass
class Request:
    prompt: str
    check: Callable[[Song, Song], object]
    may_change: tuple[int, ...]

    def grade(self, before: Song, after: Song) -> bool:
        """No track may go, and the notes of those that the request is not about must stay."""
        if not all(after.find(Track, track.id) for track in before.tracks):
            return False
        kept = [track.id for track in before.tracks if track.id not in self.may_change]
        return all(notes(before, id) == notes(after, id) for id in kept) and bool(self.check(before, after))


REQUESTS: dict[str, Request] = {}


def request(prompt: str, *may_change: int) -> Callable[[Callable[[Song, Song], object]], None]:
    return lambda check: REQUESTS.update({check.__name__: Request(prompt, check, may_change)})


def _bars(found: list[Note]) -> list[list[Note]]:
    return [[note for note in found if note.start // 4 == bar] for bar in range(8)]


def _hits(song: Song, *pitches: int) -> list[float]:
    return [note.start for note in notes(song, DRUMS) if note.pitch in pitches]


@request("Set the tempo to 128.")
def tempo(before: Song, after: Song) -> object:
    return {point.bpm for point in after.head.tempos} == {128}


@request("Slow down gradually from the start of bar 7, to reach 70 bpm at the end of bar 8.")
def ritardando(before: Song, after: Song) -> object:
    early, middle, late = (60 / QUARTER / after.tempo.tick_seconds(int(at * QUARTER)) for at in (23, 28, 31.9))
    return round(early) == 100 and 75 < middle < 95 and 68 < late < 76


@request("Move the melody up an octave.", MELODY)
def octave(before: Song, after: Song) -> object:
    return notes(after, MELODY) == [note._replace(pitch=note.pitch + 12) for note in notes(before, MELODY)]


@request("Transpose the song up a whole tone.", MELODY, BASS)
def transpose(before: Song, after: Song) -> object:
    return all(notes(after, id) == [n._replace(pitch=n.pitch + 2) for n in notes(before, id)] for id in (MELODY, BASS))


@request("The melody has wrong notes outside the key. Fix only those.", MELODY)
def wrong_notes(before: Song, after: Song) -> object:
    old, new = notes(before, MELODY), notes(after, MELODY)
    kept = {note for note in old if note.pitch % 12 in C_MAJOR}
    return len(old) == len(new) and kept <= set(new) and {note.pitch % 12 for note in new} <= C_MAJOR


@request("Quantize the bass to quarter notes.", BASS)
def quantize(before: Song, after: Song) -> object:
    return [note[:2] for note in notes(after, BASS)] == [(round(n.start), n.pitch) for n in notes(before, BASS)]


@request("Give the melody a crescendo across all eight bars, by velocity.", MELODY)
def crescendo(before: Song, after: Song) -> object:
    new = notes(after, MELODY)
    if [note[:2] for note in new] != [note[:2] for note in notes(before, MELODY)]:
        return False
    return new[-1].velocity >= new[0].velocity + 20 and all(a.velocity <= b.velocity for a, b in pairwise(new))


@request("Add a snare backbeat to the drums.", DRUMS)
def backbeat(before: Song, after: Song) -> object:
    return set(range(1, 32, 2)) <= set(_hits(after, 38, 40)) and set(notes(before, DRUMS)) <= set(notes(after, DRUMS))


@request("Swing the hi-hats.", DRUMS)
def swing(before: Song, after: Song) -> object:
    late = [at % 1 for at in _hits(after, 42) if at % 1]
    return len(late) == 32 and all(0.54 < at < 0.76 for at in late) and _hits(after, 36) == _hits(before, 36)


@request("Add a tom fill in the second half of bar 8.", DRUMS)
def fill(before: Song, after: Song) -> object:
    toms = _hits(after, 41, 43, 45, 47, 48, 50)
    return (
        len(toms) >= 3
        and all(30 <= at < 32 for at in toms)
        and _bars(notes(after, DRUMS))[:7] == _bars(notes(before, DRUMS))[:7]
    )


@request("Have the strings hold plain triads that follow the chord lane.", STRINGS)
def pad(before: Song, after: Song) -> object:
    found = notes(after, STRINGS)
    return [{n.pitch % 12 for n in found if n.start <= 4 * bar + 1 < n.start + n.length} for bar in range(8)] == TRIADS


@request("Rewrite the bass as a walking line in quarter notes, with each chord's root on the downbeat.", BASS)
def walking(before: Song, after: Song) -> object:
    found = notes(after, BASS)
    if [round(note.start, 1) for note in found] != list(range(32)):
        return False
    moves = sum(a.pitch != b.pitch for a, b in pairwise(found))
    return [n.pitch % 12 for n in found[::4]] == [0, 9, 5, 7] * 2 and moves >= 24 and max(n.pitch for n in found) <= 60


@request("Double the melody an octave lower on the strings.", STRINGS)
def doubling(before: Song, after: Song) -> object:
    return [note[:2] for note in notes(after, STRINGS)] == [(n.start, n.pitch - 12) for n in notes(before, MELODY)]


@request("Repeat the whole song once, to make it 16 bars.", MELODY, BASS, DRUMS)
def repeat(before: Song, after: Song) -> object:
    def twice(old: list[Note]) -> list[tuple[float, int]]:
        return [(round(note.start + shift, 2), note.pitch) for shift in (0, 32) for note in old]

    return all(
        [(round(n.start, 2), n.pitch) for n in notes(after, id)] == twice(notes(before, id))
        for id in (MELODY, BASS, DRUMS)
    )


@request("Drop the drums out for the first two bars.", DRUMS)
def intro(before: Song, after: Song) -> object:
    return notes(after, DRUMS) == [note for note in notes(before, DRUMS) if note.start >= 8]


@request("Mark bars 1-4 as Verse and 5-8 as Chorus.")
def sections(before: Song, after: Song) -> object:
    return [(mark.tick, mark.text.lower()) for mark in after.head.sections] == [(0, "verse"), (16 * QUARTER, "chorus")]


@request("Play the melody on a flute.")
def flute(before: Song, after: Song) -> object:
    sound = after.get(Track, MELODY).instrument
    return isinstance(sound, Sampler) and (sound.bank, sound.program) == (0, 73)


@request("Turn the bass down by 3 dB and pan the melody a little to the left.")
def balance(before: Song, after: Song) -> object:
    return after.get(Track, BASS).gain == before.get(Track, BASS).gain - 3 and -0.6 < after.get(Track, MELODY).pan < 0


@request("Put a compressor on the bass, keyed from the drums.")
def sidechain(before: Song, after: Song) -> object:
    return any((d.effect, d.sidechain, d.bypass) == ("compressor", DRUMS, False) for d in after.all(Device, BASS))


@request("Fade the master out over the last two bars.")
def fade(before: Song, after: Song) -> object:
    points = [point for lane in after.all(Automation, 0) if lane.param == "gain" for point in lane.points]
    return points and points[0].value > -1 and points[-1].value <= -40 and points[-1].tick >= 30 * QUARTER


@request("Bring the song to -14 LUFS, with true peaks under -1 dB.")
def loudness(before: Song, after: Song) -> object:
    measured = survey(Job(sheet_of(after), after.end), Library())
    return abs((gated(measured.tenths[0]) or 0) + 14) <= 0.5 and measured.peaks[0].max() <= 10 ** (-0.9 / 20)
