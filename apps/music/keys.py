"""Keys, named as in "Eb major" or "C minor"."""

import re

from apps.music.errors import MusicError
from apps.music.pitch import CLASS, semitones

FIFTHS = ("Cb", "Gb", "Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#", "C#", "G#", "D#", "A#")
MODES = {"major": 0, "dorian": 2, "phrygian": 4, "lydian": 5, "mixolydian": 7, "minor": 9, "locrian": 11}
SHORT = {"": "major", "maj": "major", "ionian": "major", "m": "minor", "min": "minor", "aeolian": "minor"}


def key_name(sharps: int, minor: int) -> str:
    if not -7 <= sharps <= 7 or minor not in (0, 1):
        raise MusicError("That key signature does not exist.")
    return f"{FIFTHS[sharps + 7 + 3 * minor]} {'minor' if minor else 'major'}"


def parse_key(text: str) -> tuple[str, str]:
    """The tonic's name and the mode."""
    match = re.fullmatch(rf"({CLASS})\s*(\w*)", text.strip().replace("♭", "b").replace("♯", "#"))
    mode = match and ("major" if match[2] == "M" else SHORT.get(match[2].lower(), match[2].lower()))
    if not match or mode not in MODES:
        raise MusicError(f'"{text}" is not a key. Write a tonic and one of {", ".join(MODES)}, as in "Eb major".')
    return match[1].capitalize(), mode


def signature(text: str) -> tuple[int, bool]:
    """Sharps (flats are negative), and whether the key is minor."""
    tonic, mode = parse_key(text)
    parent = (semitones(tonic) - MODES[mode]) % 12
    spellings = [sharps for sharps in range(-7, 8) if sharps * 7 % 12 == parent]
    return min(
        spellings, key=lambda sharps: ((sharps < 0) != ("b" in tonic[1:]) and len(tonic) > 1, abs(sharps))
    ), mode == "minor"
