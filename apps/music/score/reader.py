"""Reads a track back as score text. Writing that text again moves no note by more than a hundredth of a beat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from apps.music.pitch import DRUM_NAMES, DRUMS, parse_pitch, pitch_name
from apps.music.rows import Rows
from apps.music.score.notes import ACCENT, STEPS_PER_BEAT, Note, Player, Swing, length_of
from apps.music.score.unswinging import straightened, swing_of
from apps.music.time import QUARTER, Bar, MeterMap

SLACK = 0.008  # beats
_NAMES = "1 2 4 8 16 32 2. 4. 8. 16. 2t 4t 8t 16t 1. 2+8 4+16 1+1 2.."
LENGTHS = {name: int(length_of(name)) for name in _NAMES.split()}


class Item(NamedTuple):
    start: int  # from the start of its bar
    length: int
    velocity: int
    pitches: tuple[int, ...]


def read_bars(notes: Rows, meter: MeterMap, is_drums: bool, most: int) -> tuple[str, int | None]:
    """About `most` characters, in whole bars. Also returns the bar to go on from, if any are left."""
    swing = swing_of(notes, meter)
    return (swing and _read(notes, meter, is_drums, most, swing)) or _read(notes, meter, is_drums, most) or ("", None)


def _read(
    notes: Rows, meter: MeterMap, is_drums: bool, most: int, swing: Swing | None = None
) -> tuple[str, int | None] | None:
    """None if the swing cannot say some bar exactly."""
    lines: dict[tuple[str, str], list[int]] = {}  # by drum and body
    copies: list[list[int]] = []  # first bar, last bar, first source
    seen: dict[tuple[object, ...], int] = {}
    size, rest = 0, None
    numbers, firsts = np.unique(meter.numbers_at(notes["start"]), return_index=True)
    for number, rows in zip(numbers.tolist(), np.split(notes, firsts[1:]), strict=False):
        if size > most:
            rest = number
            break
        bar = meter.bar(number)
        own = sorted(Note(start - bar.start, *others) for _, start, *others, _ in rows.tolist())
        parts = list(
            _parts([straightened(note, swing, bar, is_drums) for note in own] if swing else own, bar, is_drums)
        )
        if swing and not _plays(parts, own, bar, swing):
            return None
        source = seen.setdefault((bar.end - bar.start, *own), number)
        if source == number or len(parts) == 1:
            for part in parts:
                size += 4 if part in lines else len(part[0]) + len(part[1]) + 6
                lines.setdefault(part, []).append(number)
        elif copies and copies[-1][1] == number - 1 and copies[-1][2] + number - copies[-1][0] == source:
            copies[-1][1] = number
        else:
            copies.append([number, number, source])
            size += 10
    text = [f"swing{'16' * (swing.pair < QUARTER)} {swing.first * 100}"] if swing else []
    text += [f"{ranges(bars, ',')}{' ' * bool(drum)}{drum}: {body}" for (drum, body), bars in lines.items()]
    text += [f"{a}-{b} = {source}-{source + b - a}" if b > a else f"{a} = {source}" for a, b, source in copies]
    return "\n".join(text), rest


def _plays(parts: list[tuple[str, str]], notes: list[Note], bar: Bar, swing: Swing) -> bool:
    played = sorted(
        note._replace(start=note.start - bar.start)
        for drum, body in parts
        for note in (
            Player(swing).hits(body, bar, DRUMS.get(drum) or parse_pitch(drum))
            if drum
            else Player(swing).notes(body, bar)
        )
    )
    slack = SLACK * bar.beat
    return len(played) == len(notes) and bool((np.abs(np.subtract(played, notes)) <= [slack, slack, 0, 0]).all())


def ranges(numbers: Sequence[int], separator: str = ", ") -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return separator.join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _parts(notes: list[Note], bar: Bar, is_drums: bool) -> Iterator[tuple[str, str]]:
    by_pitch: dict[int, list[Note]] = defaultdict(list)
    for note in notes if is_drums else ():
        by_pitch[note.pitch].append(note)
    steps = {pitch: line for pitch, hits in sorted(by_pitch.items()) if (line := _steps(hits, bar))}
    if rest := [note for note in notes if note.pitch not in steps]:
        yield "", _line(rest, bar)
    yield from ((DRUM_NAMES.get(pitch) or pitch_name(pitch), line) for pitch, line in steps.items())


def _steps(hits: list[Note], bar: Bar) -> str | None:
    """A drum line, if one can say these hits exactly."""
    slack = SLACK * bar.beat
    for each in STEPS_PER_BEAT:
        step = (bar.end - bar.start) / (bar.beats * each)
        places = {round(hit.start / step): hit for hit in hits}
        fits = all(
            abs(at * step - h.start) <= slack >= abs(min(step, QUARTER // 4) - h.length) for at, h in places.items()
        )
        if len(places) < len(hits) or not fits or max(places) >= bar.beats * each:
            continue
        for level in sorted({hit.velocity for hit in hits}):
            signs = {max(1, level // 2): "o", min(127, level + ACCENT): "X", level: "x"}
            if all(hit.velocity in signs for hit in hits):
                row = "".join(signs[places[at].velocity] if at in places else "." for at in range(bar.beats * each))
                beats = [row[at : at + each] for at in range(0, len(row), each)]
                return f"v{level} " * (level != 96) + (" " * (each > 2)).join(beats)
    return None


def _length(ticks: float, bar: Bar) -> tuple[str, float]:
    """How to write a length, and what that comes to."""
    for name, length in LENGTHS.items():
        if abs(length - ticks) <= SLACK * bar.beat:
            return f"/{name}", length
    beats = max(round(ticks / bar.beat, 2), 0.005)
    return f"*{beats:.3f}".rstrip("0").rstrip(".").replace("*0.", "*."), beats * bar.beat


def _line(notes: list[Note], bar: Bar) -> str:
    together: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    for note in notes:
        together[note.start, note.length, note.velocity].append(note.pitch)
    items = [Item(*key, tuple(pitches)) for key, pitches in together.items()]
    slack, words = SLACK * bar.beat, []
    time, length, velocity, share = 0.0, ("/4", float(QUARTER)), 96, 100
    for item, following in zip(items, [*items[1:], None], strict=True):
        if abs(time - item.start) > slack:
            beat = min(round(item.start / bar.beat, 2), (bar.end - bar.start) / bar.beat - 0.005)
            words.append(f"@{beat + 1:g}")
            time = beat * bar.beat
        # A note that is cut short of the next is best said as a share of the step to it.
        step = _length(following.start - item.start, bar) if following and following.start > item.start else length
        percent = share if abs(step[1] * share / 100 - item.length) <= slack else round(100 * item.length / step[1])
        is_steady = percent == share or (following and abs(following.length - item.length) <= slack)
        if not (
            step[0][0] == "/"
            and is_steady
            and 0 < percent <= 100
            and abs(step[1] * percent / 100 - item.length) <= slack
        ):
            step, percent = _length(item.length, bar), 100
        words += [f"v{item.velocity}"] * (item.velocity != velocity) + [f"{percent}%"] * (percent != share)
        names = " ".join(map(pitch_name, item.pitches))
        words.append((f"[{names}]" if len(item.pitches) > 1 else names) + step[0] * (step != length))
        time, length, velocity, share = time + step[1], step, item.velocity, percent
    return " ".join(_repeats(words))


def _repeats(words: list[str]) -> Iterator[str]:
    at = 0
    while at < len(words):
        bare, count = words[at].partition("/")[0].partition("*")[0], 1
        while words[at + count : at + count + 1] == [bare]:
            count += 1
        yield words[at] + f"x{count}" * (count > 1)
        at += count
