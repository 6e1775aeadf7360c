"""Score text, cut into lines that each know their kind and their bars."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from apps.music.errors import MusicError
from apps.music.time import MAX_TICK, Bar, MeterMap

MAX_CHARACTERS = 1_000_000
BARS = r"\d{1,9}(?:\s*-\s*\d{1,9})?"
HEAD = re.compile(rf"({BARS}(?:\s*,\s*{BARS})*)\s*(?:([A-Za-z][\w#-]*)\s*)?([:=])(.*)")
SWING = re.compile(r"swing(16)?\s*:?\s+(\d{1,9}(?:\.\d{1,9})?)%?", re.IGNORECASE)
# What word processors and chat programs put in place of the plain signs, beside the wide forms that NFKC undoes.
PLAIN = str.maketrans({"♭": "b", "♯": "#", "–": "-", "—": "-", "−": "-", "\ufeff": ""})


class BarError(MusicError):
    def __init__(self, bar: int, message: str) -> None:
        super().__init__(message)
        self.bar = bar


@contextmanager
def in_bar(bar: Bar) -> Iterator[None]:
    try:
        yield
    except MusicError as error:
        raise BarError(bar.number, str(error)) from None


@dataclass(frozen=True)
class Line:
    parts: list[tuple[int, int | None]]  # first and last bar; a lone bar has no last
    name: str  # the drum or lane, if any
    is_copy: bool
    body: str

    @property
    def segments(self) -> list[str]:
        """The body, a bar at a time. A bar line at either end closes a bar and opens none."""
        return self.body.strip().removeprefix("|").removesuffix("|").split("|")

    def runs(self, meter: MeterMap, length: int) -> list[list[Bar]]:
        """The bars of each part, for a pattern of `length` bars."""
        runs = []
        for first, last in self.parts:
            last = last or first + length - 1
            if meter.bar(last).end > MAX_TICK:
                raise MusicError(f"A song ends by bar {meter.bar_at(MAX_TICK).number - 1}. Use an earlier bar.")
            runs.append([meter.bar(number) for number in range(first, last + 1)])
        return runs


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each line that says something, with its number."""
    if len(text) > MAX_CHARACTERS:
        raise MusicError(f"Score text is at most {MAX_CHARACTERS:,} characters. Write it in several parts.")
    for number, line in enumerate(unicodedata.normalize("NFKC", text).translate(PLAIN).splitlines(), 1):
        if (line := line.partition("//")[0].strip()) and not line.startswith("```"):
            yield number, line


def parse_line(text: str) -> Line:
    match = HEAD.fullmatch(text)
    if not match:
        raise MusicError('Start the line with its bars and a colon, as in "1: C4 D4", "1-4 kick: x.x." or "5-8 = 1-4".')
    return Line([parse_bars(part) for part in match[1].split(",")], match[2] or "", match[3] == "=", match[4])


def parse_bars(text: str) -> tuple[int, int | None]:
    first, _, last = text.partition("-")
    if int(first) < 1:
        raise MusicError("Bars count from 1. Start at bar 1, not 0.")
    if last and int(last) < int(first):
        raise MusicError(f"The bars {text.strip()} run backwards. Write {int(last)}-{int(first)}.")
    return int(first), int(last) if last else None
