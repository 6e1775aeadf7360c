"""Lead-sheet chord symbols, and how to voice them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from apps.music.errors import MusicError
from apps.music.pitch import semitones

SYMBOL = re.compile(r"([A-G](?:##?|bb?)?)(.*?)(?:/([A-G](?:##?|bb?)?))?")
QUALITY = re.compile(
    r"(?P<triad>min|mi|m(?!aj|a\d)|-|dim|°|o(?!mit)|aug|\+|ø|Ø)?"
    r"(?P<major>maj|Maj|MAJ|ma|M|Δ|∆|△|\^)?"
    r"(?P<top>6/?9|13|11|9|7|6|5|2|4)?"
)
CHANGE = re.compile(r"sus[24]?|alt|aug|(?:no|omit)[35]|add[#b]?(?:13|11|[2469])|[#b+-]?(?:13|11|[569])|maj7|\+")
DEGREES = {2: 2, 3: 4, 4: 5, 5: 7, 6: 9, 9: 2, 11: 5, 13: 9}
ACCIDENTALS = {"#": 1, "+": 1, "b": -1, "-": -1}
CENTRE = 63


class Chord(NamedTuple):
    root: int
    bass: int
    tones: tuple[int, ...]  # pitch classes, without a foreign bass


@lru_cache(maxsize=1024)
def parse_chord(symbol: str) -> Chord:
    unknown = MusicError(
        f'"{symbol}" is not a chord symbol. Write one such as Dm7, Bbmaj9, G7#9 or C/E, or list its notes: [C4 E4 G4].'
    )
    parts = SYMBOL.fullmatch(symbol.strip().replace("♭", "b").replace("♯", "#"))
    if not parts:
        raise unknown
    suffix = re.sub(r"[(),\s]|/(?=[mM])", "", parts[2])
    quality = QUALITY.match(suffix)
    assert quality
    changes = CHANGE.findall(rest := suffix[quality.end() :])
    if "".join(changes) != rest:
        raise unknown
    degrees = _stack(quality["triad"] or "", quality["major"] or "", (quality["top"] or "").replace("/", ""))
    for change in changes:
        _alter(degrees, change)
    root = semitones(parts[1]) % 12
    tones = tuple(dict.fromkeys((root + step) % 12 for step in degrees.values()))
    return Chord(root, semitones(parts[3]) % 12 if parts[3] else root, tones)


def _stack(triad: str, major: str, top: str) -> dict[str, int]:
    """Semitones above the root, by degree."""
    diminished, half = triad in ("dim", "°", "o"), triad in ("ø", "Ø")
    minor = triad not in ("", "aug", "+")
    degrees = {"1": 0, "3": 3 if minor else 4, "5": 6 if diminished or half else 8 if triad in ("aug", "+") else 7}
    if top in ("7", "9", "11", "13") or half or (major in ("Δ", "∆", "△", "^") and not top):
        degrees["7"] = 11 if major else 9 if diminished else 10
    for degree in {"2": "9", "6": "6", "69": "6 9", "9": "9", "11": "9 11", "13": "9 13"}.get(top, "").split():
        degrees[degree] = DEGREES[int(degree)]
    if top == "4":
        degrees["3"] = 5
    if top == "5" or (top == "11" and not minor):  # a major third would rub against the eleventh
        del degrees["3"]
    return degrees


def _alter(degrees: dict[str, int], change: str) -> None:
    if change.startswith("sus"):
        degrees["3"] = 2 if change == "sus2" else 5
    elif change == "alt":
        degrees.pop("9", None)
        degrees.update({"7": 10, "5": 8, "b9": 1, "#9": 3})
    elif change in ("aug", "+"):
        degrees["5"] = 8
    elif change == "maj7":
        degrees["7"] = 11
    elif change.startswith(("no", "omit")):
        degrees.pop(change[-1], None)
    else:
        name = change.removeprefix("add")
        degree = name.lstrip("#b+-")
        degrees.pop(degree, None)
        degrees[name] = DEGREES[int(degree)] + ACCIDENTALS.get(name[0], 0)


@lru_cache(maxsize=4096)
def voice(chord: Chord, before: tuple[int, ...] = ()) -> tuple[int, ...]:
    """The bass, then the other tones near middle C, moving as little as they can from the chord before."""
    bass = 45 + (chord.bass - 45) % 12  # A2 to Ab3
    upper = [tone for tone in chord.tones if tone != chord.bass or len(chord.tones) <= 3]
    choices = [[pitch for pitch in range(max(bass + 3, 53), 78) if pitch % 12 == tone] for tone in upper]
    best = min((sorted(pitches) for pitches in product(*choices)), key=lambda pitches: _cost(pitches, before[1:]))
    return (bass, *best)


def _cost(pitches: Sequence[int], before: Sequence[int]) -> float:
    gaps = [high - low for low, high in pairwise(pitches)]
    cost = abs(sum(pitches) / len(pitches) - CENTRE) + 0.5 * max(0, sum(gaps) - 11)
    cost += 2 * gaps.count(1) + 4 * (gaps[-1:] == [1]) + 4 * sum(pitch + 13 in pitches for pitch in pitches)
    if before:
        cost += sum(min(abs(pitch - old) for old in before) for pitch in pitches) + abs(pitches[-1] - before[-1]) / 2
    return cost
