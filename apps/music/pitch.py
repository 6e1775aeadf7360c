"""Note names. Middle C is C4, MIDI 60."""

import re

from apps.music.errors import MusicError

LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
CLASS = r"[A-Ga-g](?:##?|bb?)?"
PITCH = rf"{CLASS}(?:-1|\d)"
DRUMS = {
    "kick": 36, "rim": 37, "snare": 38, "clap": 39, "hat": 42, "pedal": 44, "open": 46, "tom1": 50, "tom2": 47,
    "tom3": 43, "crash": 49, "ride": 51, "bell": 53, "tamb": 54, "cowbell": 56, "shaker": 70,
    "bongo1": 60, "bongo2": 61, "slap": 62, "conga1": 63, "conga2": 64, "clave": 75, "block": 76, "triangle": 81,
}  # fmt: skip
DRUM_NAMES = {pitch: name for name, pitch in DRUMS.items()}


def semitones(name: str) -> int:
    """How far a name without an octave lies above C. Cb is -1."""
    return LETTERS[name[0].upper()] + name[1:].count("#") - name[1:].count("b")


def parse_pitch(name: str) -> int:
    match = re.fullmatch(rf"({CLASS})(-1|\d)", name)
    if not match:
        raise MusicError(f'"{name}" is not a note. Write a letter, # or b if needed, and the octave, as in Eb3.')
    pitch = semitones(match[1]) + 12 * (int(match[2]) + 1)
    if not 0 <= pitch <= 127:
        raise MusicError(f"{name} is out of range. Use C-1 to G9.")
    return pitch


def pitch_name(pitch: int) -> str:
    return f"{NAMES[pitch % 12]}{pitch // 12 - 1}"
