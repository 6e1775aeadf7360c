"""What the notes alone can tell: key, chords, clashes, ranges, repetition and playability. All of it is advice."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from apps.music.chords import parse_chord
from apps.music.errors import MusicError
from apps.music.instruments import PROGRAMS
from apps.music.keys import FIFTHS, MODES, parse_key, signature
from apps.music.pitch import NAMES, parse_pitch, pitch_name, semitones
from apps.music.records import Sampler, Track
from apps.music.rows import Rows
from apps.music.song import Song
from apps.music.summary import occupied_bars
from apps.music.time import QUARTER, MeterMap

# How well each pitch class fits a key: the listeners' ratings of Krumhansl and Kessler (1982).
PROFILES = {
    "major": (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88),
    "minor": (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17),
}
QUALITIES = ("", "m", "7", "m7", "maj7", "dim", "sus4", "m7b5")
# Sounding ranges that players manage.
_RANGES = {
    "A0 C8": "Grand Piano, Bright Piano", "F1 F6": "Harpsichord", "F3 F6": "Vibraphone", "C2 C7": "Marimba",
    "D2 E6": "Nylon Guitar, Steel Guitar, Jazz Guitar, Clean Guitar, Muted Guitar, Overdrive Guitar, Distortion Guitar",
    "B0 G4": "Acoustic Bass, Finger Bass, Picked Bass, Fretless Bass, Slap Bass, Slap Bass 2, Contrabass",
    "G3 A7": "Violin, Fiddle", "C3 E6": "Viola", "C2 A5": "Cello", "C1 G7": "Harp", "C2 C4": "Timpani",
    "E2 C6": "Choir Aahs, Voice Oohs", "E3 D6": "Trumpet, Muted Trumpet", "Bb1 F5": "Trombone, French Horn", "D1 F4": "Tuba",
    "Ab3 E6": "Soprano Sax", "C#3 A5": "Alto Sax", "Ab2 E5": "Tenor Sax", "C2 A4": "Baritone Sax", "Bb3 A6": "Oboe",
    "E3 C6": "English Horn", "Bb1 Eb5": "Bassoon", "D3 Bb6": "Clarinet", "D5 C8": "Piccolo", "B3 D7": "Flute",
}  # fmt: skip
RANGES = {
    PROGRAMS.index(name): tuple(map(parse_pitch, span.split()))
    for span, names in _RANGES.items()
    for name in names.split(", ")
}
HAND = 16  # semitones: a tenth
SHORT = QUARTER // 2  # a note no longer than this passes


def _share_outside(weights: NDArray[np.number], key: str) -> float:
    tonic, mode = parse_key(key)
    scale = [(semitones(tonic) - MODES[mode] + step) % 12 for step in MODES.values()]
    scale += [(semitones(tonic) + 11) % 12] * (mode == "minor")
    return 1 - float(weights[scale].sum() / weights.sum())


def key_of(notes: Rows, declared: str | None = None) -> str | None:
    """The declared key if the notes bear it out, which is the only way to a mode. Otherwise the best major or minor."""
    weights = np.bincount(notes["pitch"] % 12, np.minimum(notes["length"], 4 * QUARTER), 12)
    if np.count_nonzero(weights) < 3 or not weights.std():
        return None
    fits = {
        f"{NAMES[tonic]} {mode}": np.corrcoef(weights, np.roll(profile, tonic))[0, 1]
        for mode, profile in PROFILES.items()
        for tonic in range(12)
    }
    best = max(fits, key=lambda key: fits[key] - 2 * _share_outside(weights, key))
    if declared and _share_outside(weights, declared) <= _share_outside(weights, best) + 0.01:
        return declared if weights[semitones(parse_key(declared)[0]) % 12] > weights.sum() / 8 else best
    return best


def chords_of(notes: Rows, meter: MeterMap, key: str | None) -> dict[int, str]:
    """The plainest chord that fits each bar, favouring its lowest note as the root."""
    if not len(notes):
        return {}
    numbers, rows = np.unique(meter.numbers_at(notes["start"]), return_inverse=True)
    weights, lowest = np.zeros((len(numbers), 12)), np.full(len(numbers), 127)
    np.add.at(weights, (rows, notes["pitch"] % 12), np.minimum(notes["length"], 4 * QUARTER))
    starts, _ = meter.edges_at(notes["start"])
    early = notes["start"] - starts < QUARTER
    np.minimum.at(lowest, rows[early], notes["pitch"][early])
    sharps = signature(key)[0] if key else 0
    names = sorted(FIFTHS[min(max(sharps + 3, 1), 6) :][:12], key=lambda name: semitones(name) % 12)
    symbols = [name + quality for quality in QUALITIES for name in names]
    templates = np.array([np.isin(np.arange(12), parse_chord(symbol).tones) for symbol in symbols], float)
    fits = (shares := np.sqrt(weights / weights.sum(1, keepdims=True))) @ (
        templates / np.sqrt(templates.sum(1, keepdims=True))
    ).T
    fits += 0.12 * (np.arange(len(symbols)) % 12 == lowest[:, None] % 12) - 0.02 * (templates.sum(1) - 3)
    return {
        int(n): symbols[best]
        for n, best, tones in zip(numbers, fits.argmax(1), np.count_nonzero(shares, 1), strict=True)
        if tones >= 3
    }


def clashes(song: Song, notes: Rows) -> Rows:
    """Notes outside the lane's chord and a semitone above one of its tones, if held, or most of what is played over it."""
    rubs = np.zeros((len(song.head.chords) + 1, 12), bool)
    for index, marker in enumerate(song.head.chords, 1):
        with suppress(MusicError):  # the lane also takes free text
            chord = parse_chord(marker.text)
            rubs[index, [(tone + 1) % 12 for tone in chord.tones]] = True
            rubs[index, [*chord.tones, chord.bass]] = False
    # Judged by the middle of the note, so that one which anticipates the next chord is heard against that.
    middles = notes["start"] + np.minimum(notes["length"], 2 * QUARTER) // 2
    under = np.searchsorted([marker.tick for marker in song.head.chords], middles, "right")
    rubbing, counts = rubs[under, notes["pitch"] % 12], np.bincount(under)
    mostly = (np.bincount(under, rubbing) > counts / 2) & (counts >= 4)
    return notes[rubbing & ((notes["length"] > 2 * SHORT) | mostly[under])]


def repetition(notes: Rows, meter: MeterMap) -> tuple[int, int]:
    """How many different bars a part has, and how many bars."""
    starts, _ = meter.edges_at(notes["start"])
    marks = ((notes["start"] - starts + QUARTER // 24) // (QUARTER // 12) * 128 + notes["pitch"]).tolist()
    edges = [*np.unique(starts, return_index=True)[1].tolist(), len(notes)]
    return len({frozenset(marks[a:b]) for a, b in zip(edges, edges[1:], strict=False)}), len(edges) - 1  # noqa: RUF007


def unplayable(notes: Rows) -> Rows:
    """Chords that two hands of five fingers, each spanning a tenth, cannot strike."""
    firsts = np.flatnonzero(np.diff(notes["start"], prepend=-QUARTER) > QUARTER // 16)
    sizes, bad = np.diff(firsts, append=len(notes)), []
    for first, size in zip(firsts[sizes > 2].tolist(), sizes[sizes > 2].tolist(), strict=True):
        keys = sorted(set(notes["pitch"][first : first + size].tolist()))
        hands = ((keys[:split], keys[split:]) for split in range(len(keys)))
        if not any(all(len(hand) <= 5 and (not hand or hand[-1] - hand[0] <= HAND) for hand in pair) for pair in hands):
            bad.append(first)
    return notes[bad]


def advice(song: Song, track: Track, notes: Rows) -> Iterator[tuple[str, str, str]]:
    """(kind, bars, detail) for one track's notes."""
    meter, sound = song.meter, track.instrument
    if not track.is_drums and len(found := clashes(song, notes)):
        yield (
            "clash",
            occupied_bars(meter, found),
            " ".join(list(dict.fromkeys(map(pitch_name, found["pitch"].tolist())))[:6]),
        )
    if not isinstance(sound, Sampler) or track.is_drums:
        return
    low, high = RANGES.get(sound.program, (0, 127))
    if len(found := notes[(notes["pitch"] < low) | (notes["pitch"] > high)]):
        yield "range", occupied_bars(meter, found), f"{pitch_name(low)}–{pitch_name(high)}"
    if sound.program < 8 and len(found := unplayable(notes)):
        yield "hands", occupied_bars(meter, found), ""
