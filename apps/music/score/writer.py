"""Writes score text into a track, line by line."""

import math
import re
from collections import Counter
from fractions import Fraction

import numpy as np

from apps.music import controllers, timeline
from apps.music import rows as packed
from apps.music.errors import MusicError
from apps.music.pitch import DRUMS, PITCH, parse_pitch
from apps.music.rows import BEND, SUSTAIN, RowKind, Rows
from apps.music.score.notes import NUMBER, Note, Player, Swing
from apps.music.score.syntax import BARS, SWING, BarError, Line, in_bar, parse_bars, parse_line, statements
from apps.music.song import Range, Song
from apps.music.time import QUARTER, Bar

MAX_WORK = 250_000  # notes, events and bars in one text
RETAKE = QUARTER // 16  # the pedal stays up this long, so that the dampers catch the old notes
COPY = re.compile(rf"\s*({BARS})(?:\s+([+-]\d{{1,3}})|([+]\d{{1,3}}))?\s*")


class ScoreWriter:
    def __init__(self, song: Song, track_id: int, replace: bool) -> None:
        self.song, self.track_id, self.replace = song, track_id, replace
        self.meter = song.meter
        self.swing = Swing()
        self.chord: tuple[int, ...] = ()
        self.hairpins: list[tuple[Range, list[float]]] = []
        self.spans: list[Range] = []
        self.remarks: list[str] = []
        self.counts: Counter[str] = Counter()
        # New rows wait here, so a later line replaces only what was there before this text. Notes are kept by bar.
        self.notes: dict[int, list[Rows]] = {}
        self.events: list[Rows] = []

    def write(self, text: str) -> str:
        for number, statement in statements(text):
            line = None
            try:
                if swing := SWING.fullmatch(statement):
                    self._swing(swing)
                else:
                    self._line(line := parse_line(statement), number)
            except MusicError as error:
                bar = error.bar if isinstance(error, BarError) else line.parts[0][0] if line else None
                raise MusicError(
                    f"Line {number}{f', bar {bar}' if bar else ''}: {error} Nothing was changed."
                ) from None
        if not self.spans:
            raise MusicError('The score has no lines. Write one such as "1: C4 D4 E4 F4".')
        return self._finish()

    def _swing(self, match: re.Match[str]) -> None:
        if not 25 <= Fraction(match[2]) <= 90:
            raise MusicError(
                f"Swing {match[2]} is out of range. Use 50 for straight, about 62 for a light swing, up to 90."
            )
        self.swing = Swing(QUARTER // 2 if match[1] else QUARTER, Fraction(match[2]) / 100)

    def _line(self, line: Line, number: int) -> None:
        name = line.name.lower()
        if line.is_copy:
            self._copy(line)
        elif not name or name in DRUMS or re.fullmatch(PITCH, line.name):
            self._play(line, DRUMS.get(name) or (parse_pitch(line.name) if name else None), number)
        elif name in ("vel", "sustain", "bend", "pressure") or name.startswith("cc"):
            if not (words := line.body.split()) and name != "sustain":
                raise MusicError(f'The {name} line has no values. Write some, as in "{name}: 40 110".')
            if bad := next((word for word in words if not re.fullmatch(rf"[+-]?{NUMBER}%?", word)), None):
                raise MusicError(f'"{bad}" is not a number. List the values of {name} with spaces between them.')
            for bars in self._runs(line, 1):
                self._express(name, bars, [float(word.rstrip("%")) for word in words])
        else:
            raise MusicError(
                f'"{line.name}" is not a drum or a lane. Use {", ".join(DRUMS)}, a pitch such as D#4, '
                "or cc0 to cc127, bend, pressure, vel or sustain."
            )

    def _runs(self, line: Line, length: int) -> list[list[Bar]]:
        self._spend(
            sum((last or first + length) - first for first, last in line.parts if first < (last or math.inf)) // 4
        )
        runs = line.runs(self.meter, length)
        self.spans += map(_span, runs)
        return runs

    def _spend(self, work: int) -> None:
        self.counts["work"] += work
        if self.counts["work"] > MAX_WORK:
            raise MusicError(f"One text writes at most {MAX_WORK:,} notes and events. Use fewer bars at a time.")

    def _play(self, line: Line, drum: int | None, number: int) -> None:
        segments = line.segments
        runs = self._runs(line, len(segments))
        if (longest := max(map(len, runs))) < len(segments):
            self.remarks.append(
                f"Line {number} holds {len(segments)} bars but names {longest}, so the rest was left out."
            )
        for bars in runs:
            self._clear("notes", _span(bars), "pitch", drum)
            for index, bar in enumerate(bars):
                if index % len(segments) == 0:
                    player = Player(self.swing, self.chord)
                text = segments[index % len(segments)]
                with in_bar(bar):
                    notes = player.notes(text, bar) if drum is None else player.hits(text, bar, drum)
                    self._add(bar, _rows(notes))
                self.chord = player.chord

    def _copy(self, line: Line) -> None:
        match = COPY.fullmatch(line.body)
        if line.name or not match:
            raise MusicError('A copy takes whole bars. Write it as "9-16 = 1-4", or "12 = 11 -2" to transpose.')
        source, shift = match[1], int(match[2] or match[3] or 0)
        if not shift and (down := re.fullmatch(r"(\d+)\s+(-\d+)", source)):  # "11 -2" is bar 11, two semitones down
            source, shift = down[1], int(down[2])
        [originals] = Line([parse_bars(source)], "", False, "").runs(self.meter, 1)
        self._spend(len(originals) // 4)
        old = timeline.read(self.song, self.track_id, "notes", _span(originals))
        edges = np.searchsorted(old["start"], [bar.end for bar in originals[:-1]])
        patterns = [
            packed.shifted(packed.join("notes", [rows, *self.notes.get(bar.number, [])]), -bar.start)
            for bar, rows in zip(originals, np.split(old, edges), strict=True)
        ]
        if not any(map(len, patterns)):
            raise MusicError(
                f"There are no notes in {self.meter.describe(*_span(originals))} to copy. Write them first."
            )
        for bars in self._runs(line, len(patterns)):
            self._clear("notes", _span(bars))
            for index, bar in enumerate(bars):
                with in_bar(bar):
                    self._add(bar, _copied(patterns[index % len(patterns)], bar, shift))

    def _express(self, name: str, bars: list[Bar], values: list[float]) -> None:
        span = _span(bars)
        if name == "vel":
            return self._hairpin(bars, values)
        lane = controllers.parse_lane(name)
        self._clear("events", span, "lane", lane)
        if name == "sustain":
            events = _pedal(bars, values)
        elif lane == BEND:
            events = self._bend(span, values)
        elif not all(0 <= value <= 127 for value in values):
            raise MusicError(f"A value of {name} is out of range. Use 0 to 127.")
        else:
            events = controllers.ramp(lane, span, values)
        self._spend(len(events))
        self.events.append(events)

    def _bend(self, span: Range, semitones: list[float]) -> Rows:
        """A bend beyond the range in force widens that range for these bars."""
        if (peak := max(map(abs, semitones))) > 24:
            raise MusicError("A bend is in semitones. Use -24 to 24.")
        earlier = packed.join("events", [timeline.read(self.song, self.track_id, "events", (0, span[1])), *self.events])
        earlier = earlier[np.argsort(earlier["start"], kind="stable")]
        usual = controllers.bend_range(earlier[earlier["start"] <= span[0]])
        depth = max(usual, math.ceil(peak)) or 2
        events = controllers.ramp(BEND, span, [value / depth * 8192 for value in semitones])
        if depth == usual:
            return events
        last = span[1] - 1
        rest = controllers.ramp(BEND, (last, span[1]), [semitones[-1] / (usual or 2) * 8192])
        after = controllers.set_bend_range(last, controllers.bend_range(earlier))
        return packed.join("events", [controllers.set_bend_range(span[0], depth), events, after, rest])

    def _hairpin(self, bars: list[Bar], percentages: list[float]) -> None:
        if not all(0 < value <= 1000 for value in percentages):
            raise MusicError("A hairpin is in percent of the written velocity. Use values such as 60 120.")
        span = _span(bars)
        self.hairpins.append((span, percentages))
        timeline.rewrite(self.song, self.track_id, "notes", span, lambda rows: _scale(rows, span, percentages))
        for bar in bars:
            for rows in self.notes.get(bar.number, []):
                _scale(rows, span, percentages)

    def _clear(self, kind: RowKind, span: Range, column: str = "", value: int | None = None) -> None:
        if self.replace:
            which = None if value is None else lambda rows: rows[column] == value
            self.counts[kind] += len(timeline.clear(self.song, self.track_id, kind, span, which))

    def _add(self, bar: Bar, rows: Rows) -> None:
        self._spend(len(rows))
        timeline.check(rows)
        for span, percentages in self.hairpins:
            if span[0] <= bar.start < span[1]:
                _scale(rows, span, percentages)
        self.notes.setdefault(bar.number, []).append(rows)

    def _finish(self) -> str:
        span = (min(span[0] for span in self.spans), max(span[1] for span in self.spans))
        kept = len(timeline.read(self.song, self.track_id, "notes", span))
        notes = packed.join("notes", (rows for parts in self.notes.values() for rows in parts))
        events = packed.join("events", self.events)
        timeline.place(self.song, self.track_id, "notes", notes)
        timeline.place(self.song, self.track_id, "events", events)
        answer = f"Wrote {len(notes)} notes in {self.meter.describe(*span)}; removed {self.counts['notes']}, kept {kept} there."
        if len(events):
            answer += f" Wrote {len(events)} controller events; removed {self.counts['events']}."
        return " ".join([answer, *self.remarks[:5]])


def _span(bars: list[Bar]) -> Range:
    return bars[0].start, bars[-1].end


def _rows(notes: list[Note]) -> Rows:
    return np.array([(0, *note, 0) for note in notes], packed.NOTE)


def _copied(pattern: Rows, bar: Bar, semitones: int) -> Rows:
    if (pattern["start"] >= bar.end - bar.start).any():
        raise MusicError(f"This bar has {bar.beats} beats, too few for the copied notes. Write it out instead.")
    rows = packed.transposed(packed.shifted(pattern, bar.start), semitones)
    rows["id"] = 0
    return rows


def _scale(rows: Rows, span: Range, percentages: list[float]) -> Rows:
    factors = np.interp(rows["start"], np.linspace(*span, len(percentages)), percentages) / 100
    rows["velocity"] = np.round(rows["velocity"] * factors).clip(1, 127)
    return rows


def _pedal(bars: list[Bar], beats: list[float]) -> Rows:
    start, end = _span(bars)
    if beats and (min(beats) < 1 or max(beats) >= max(bar.beats for bar in bars) + 1):
        raise MusicError(
            f'Sustain lists the beats on which to retake the pedal. Use 1 to {bars[0].beats}, as in "1 3".'
        )
    moves = [(start, 127)]
    for bar in bars:
        for tick in sorted({bar.start + round((beat - 1) * bar.beat) for beat in beats}):
            if start < tick < min(bar.end, end - 1 - RETAKE):
                moves += [(tick, 0), (tick + RETAKE, 127)]
    ticks, values = zip(*moves, (end - 1, 0), strict=True)
    return packed.make("events", start=ticks, lane=SUSTAIN, value=values)
