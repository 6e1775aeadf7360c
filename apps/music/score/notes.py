"""Note lines and drum lines, played out one bar at a time."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from apps.music.chords import parse_chord, voice
from apps.music.errors import MusicError
from apps.music.pitch import DRUMS, PITCH, parse_pitch
from apps.music.time import MAX_TICK, QUARTER, WHOLE, Bar

NUMBER = r"(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"
TERM = r"(\d{1,5})(\.{0,3})([tT]?)"
TOKEN = re.compile(r"(?:\[[^\]]*\]|\{[^}]*\}|\S)+")
ITEM = re.compile(
    rf"(?P<what>{PITCH}|\[[^\]]*\]|\{{[^}}]*\}}|[rR])"
    rf"(?:/(?P<length>{TERM}(?:\+/?{TERM})*)|\*(?P<beats>{NUMBER}))?(?P<accent>!)?(?:[xX](?P<times>\d{{1,5}}))?"
)
SETTING = re.compile(rf"[vV](?P<velocity>\d{{1,9}})|(?P<share>{NUMBER})%|@(?P<beat>{NUMBER})")
ACCENT = 20
STEPS_PER_BEAT = (1, 2, 3, 4, 6, 8)

Ticks = Fraction | int


class Note(NamedTuple):
    start: int
    length: int
    pitch: int
    velocity: int


@dataclass(frozen=True)
class Swing:
    pair: int = QUARTER
    first: Fraction = Fraction(1, 2)

    def __call__(self, time: Ticks, bar: Bar) -> Ticks:
        """Where a time in a bar is played. Tuplets, and an eighth without a partner, stay as written."""
        if self.first == Fraction(1, 2):
            return time
        pairs, within = divmod(Fraction(time), self.pair)
        share = within / self.pair
        if 64 % share.denominator or pairs * self.pair < bar.end - bar.start < (pairs + 1) * self.pair:
            return time
        swung = 2 * share * self.first if share <= 0.5 else 1 - 2 * (1 - share) * (1 - self.first)
        return (pairs + swung) * self.pair


@dataclass
class Player:
    """What lasts from one item to the next."""

    swing: Swing
    chord: tuple[int, ...] = ()
    length: Ticks = QUARTER
    velocity: int = 96
    share: Fraction = Fraction(1)

    def notes(self, text: str, bar: Bar) -> list[Note]:
        notes = []
        time: Ticks = 0
        for token in TOKEN.findall(text):
            if setting := SETTING.fullmatch(token):
                time = self._set(setting, bar, time)
                continue
            item = ITEM.fullmatch(token)
            if not item:
                raise MusicError(_advice(token))
            self._take_length(item, bar)
            pitches = self._pitches(item["what"])
            times = int(item["times"] or 1)
            if times == 0:
                raise MusicError(f'"{token}" plays no times. Use x1 or more.')
            if pitches and round(last := time + (times - 1) * self.length) >= bar.end - bar.start:
                raise MusicError(
                    f'"{token}" {"has a repeat that " * (times > 1)}starts on beat {float(1 + last / bar.beat):g}, '
                    f"but the bar has {bar.beats} beats. Put | before the next bar's notes, or shorten the lengths."
                )
            velocity = min(127, self.velocity + ACCENT * bool(item["accent"]))
            for repeat in range(times if pitches else 0):
                start = self.swing(time + repeat * self.length, bar)
                length = (self.swing(time + (repeat + 1) * self.length, bar) - start) * self.share
                notes += [Note(bar.start + round(start), max(1, round(length)), pitch, velocity) for pitch in pitches]
            time += times * self.length
        return notes

    def hits(self, text: str, bar: Bar, pitch: int) -> list[Note]:
        steps = []
        for token in re.findall(r"[vV]\d{1,9}|\S", text):
            if setting := SETTING.fullmatch(token):
                self._set(setting, bar, 0)
            elif token in "xXo.":
                level = {"x": self.velocity, "X": self.velocity + ACCENT, "o": max(1, self.velocity // 2), ".": 0}
                steps.append(min(127, level[token]))
            else:
                raise MusicError(f'"{token}" is not a drum step. Use x (hit), X (accent), o (soft) or . (silence).')
        counts = [bar.beats * each for each in STEPS_PER_BEAT]
        if any(steps) and len(steps) not in counts:
            raise MusicError(
                f"The bar has {len(steps)} steps. With {bar.beats} beats, write {', '.join(map(str, counts[:-1]))} "
                f"or {counts[-1]}, and put | between bars."
            )
        step = Fraction(bar.end - bar.start, len(steps) or 1)
        return [
            Note(bar.start + round(self.swing(index * step, bar)), max(1, min(round(step), QUARTER // 4)), pitch, level)
            for index, level in enumerate(steps)
            if level
        ]

    def _set(self, setting: re.Match[str], bar: Bar, time: Ticks) -> Ticks:
        if setting["velocity"]:
            self.velocity = int(setting["velocity"])
            if not 1 <= self.velocity <= 127:
                raise MusicError(f"{setting[0]} is out of range. Use v1 to v127.")
        elif setting["share"]:
            self.share = Fraction(setting["share"]) / 100
            if not 0 < self.share <= 4:
                raise MusicError(f"{setting[0]} is out of range. Use 1% to 400%.")
        else:
            time = (Fraction(setting["beat"]) - 1) * bar.beat
            if not 0 <= time < bar.end - bar.start:
                raise MusicError(f"{setting[0]} is outside the bar. Use @1 or more, and less than @{bar.beats + 1}.")
        return time

    def _take_length(self, item: re.Match[str], bar: Bar) -> None:
        if item["length"]:
            self.length = length_of(item["length"])
        elif item["beats"]:
            self.length = Fraction(item["beats"]) * bar.beat
        if not 1 <= self.length <= MAX_TICK // 4:
            raise MusicError(f'"{item[0]}" has no usable length. Use one such as /4, /8. or *1.5.')

    def _pitches(self, what: str) -> tuple[int, ...]:
        if what in "rR":
            return ()
        if what[0] == "{":
            self.chord = voice(parse_chord(what[1:-1]), self.chord)
            return self.chord
        names = what.strip("[]").replace(",", " ").split()
        if not names:
            raise MusicError("[] holds no notes. List some, as in [C4 E4], or write r for a rest.")
        return tuple(map(parse_pitch, names))


@lru_cache(maxsize=256)
def length_of(length: str) -> Ticks:
    total = Fraction(0)
    for divisor, dots, triplet in re.findall(TERM, length):
        if not int(divisor):
            return 0
        total += Fraction(WHOLE, int(divisor)) * (2 - Fraction(1, 2 ** len(dots))) * (Fraction(2, 3) if triplet else 1)
    return int(total) if total.denominator == 1 else total


def _advice(token: str) -> str:
    if re.fullmatch(r"[xXo.]+", token):
        return f'"{token}" looks like drum steps. Name the drum before the colon, as in "1 kick: x... x... x... x...".'
    if (drum := token.partition("/")[0]) in DRUMS:
        return f'A drum has a line of its own, as in "1 {drum}: x... x... x... x...".'
    if token[0] in "[{" and not re.search(r"[\]}]", token):
        return f'"{token}" is not closed. End it with {"]" if token[0] == "[" else "}"} in the same bar.'
    if re.fullmatch(r"[A-G][#b]?(/.*)?", token):
        return f'"{token}" has no octave. Write a note as in C4, or a chord in braces as in {{C}}.'
    if re.match(r"[A-G][#b]?(m|dim|aug|sus|add)", token):
        return f'"{token}" looks like a chord. Put the symbol in braces, as in {{Dm7}}/2.'
    if re.fullmatch(r"[/*!x].*", token):
        return f'"{token}" stands alone. Join it to its note with no space, as in C2/8x4.'
    return (
        f'"{token[:40]}" is not an item. Write a note (Eb3), [notes], {{chord}} or r, then if needed a length (/8, /4., '
        "/8t, /2+8 or *1.5), ! and x4 in that order; or v90, 60%, @3 or |."
    )
