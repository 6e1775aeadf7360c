"""Lyrics, plain or timed as LRC."""

import re
from typing import NamedTuple

_TIME = re.compile(r"\[\s*(\d{1,4}):(\d\d?)(?:[.:,](\d{1,3}))?\s*\]")
_HEADER = re.compile(r"\s*\[(ti|ar|al|au|by|re|ve|id|la|length|offset|tool|#)\s*:(.*)\]\s*$", re.IGNORECASE)
_WORD_TIME = re.compile(r"<\d+:\d+(?:\.\d+)?>")


class Line(NamedTuple):
    time: float | None
    text: str


def parse(text: str) -> list[Line]:
    """Either all lines have a time, or none has."""
    timed: list[tuple[float, str]] = []
    plain, early = [], 0.0
    for line in text.strip().splitlines():
        if header := _HEADER.match(line):
            if header[1].lower() == "offset" and re.fullmatch(r"\s*[+-]?\d{1,9}\s*", header[2]):
                early = int(header[2]) / 1000
            continue
        words = _WORD_TIME.sub("", _TIME.sub("", line)).strip()
        timed += [(int(minutes) * 60 + float(f"{whole}.{part}"), words) for minutes, whole, part in _TIME.findall(line)]
        plain.append(Line(None, words))
    timed.sort(key=lambda each: each[0])
    return [Line(round(max(0, time - early), 3), words) for time, words in timed] or plain
