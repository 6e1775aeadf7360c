"""What lies in DAWproject's nested lanes, clips and warps, laid flat in ticks."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from apps.music.errors import MusicError
from apps.music.formats.dawproject.xml import flag, number
from apps.music.rows import MAX_ROWS
from apps.music.time import QUARTER, TempoMap

Line = Callable[[float], float]
LEAVES = ("Notes", "Points", "Audio", "markers", "Markers")


def _line(xs: list[float] | np.ndarray, ys: list[float] | np.ndarray) -> Line:
    """Through the points, and straight on beyond them."""

    def at(x: float) -> float:
        right = min(max(int(np.searchsorted(xs, x)), 1), len(xs) - 1)
        return float(ys[right - 1] + (x - xs[right - 1]) * (ys[right] - ys[right - 1]) / (xs[right] - xs[right - 1]))

    return at


@dataclass(frozen=True)
class Frame:
    """How an element's own times map to ticks and back, and the ticks between which it is heard."""

    tick: Line
    time: Line
    unit: str = "beats"
    start: float = -math.inf
    end: float = math.inf
    clips: tuple[Element, ...] = ()  # that it lies in, from the outside in


BEATS = Frame(lambda time: time * QUARTER, lambda tick: tick / QUARTER)


class Flattener:
    def __init__(self, tempo: TempoMap, by_id: dict[str, Element], dropped: Counter[str]) -> None:
        self.seconds_at, self.tick_at = _line(tempo.ticks, tempo.seconds), _line(tempo.seconds, tempo.ticks)
        self.by_id, self.dropped, self.work = by_id, dropped, 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > 4 * MAX_ROWS:
            raise MusicError(f"Its clips and loops come to more than {4 * MAX_ROWS:,} notes and events.")

    def anchored(self, frame: Frame, unit: str, tick: float, time: float) -> Frame:
        """A frame in which this time falls on this tick."""
        if unit == "seconds":
            zero = self.seconds_at(tick) - time
            return replace(
                frame, unit=unit, tick=lambda t: self.tick_at(zero + t), time=lambda at: self.seconds_at(at) - zero
            )
        return replace(
            frame, unit=unit, tick=lambda t: tick + (t - time) * QUARTER, time=lambda at: time + (at - tick) / QUARTER
        )

    def within(self, element: Element, frame: Frame) -> Frame:
        unit = element.get("timeUnit", frame.unit)
        return frame if unit == frame.unit or frame.clips else self.anchored(frame, unit, frame.tick(0), 0)

    def edges(self, clip: Element, frame: Frame) -> tuple[float, float]:
        time = number(clip, "time")
        length = number(clip, "duration", number(clip, "playStop") - number(clip, "playStart"))
        return frame.tick(time), frame.tick(time + length)

    def content(self, clip: Element) -> list[Element]:
        return list(clip) or [self.by_id[id] for id in [clip.get("reference", "")] if id in self.by_id]

    def walk(
        self, element: Element, frame: Frame, unrolls: Callable[[Element, Frame], bool]
    ) -> Iterator[tuple[Element, Frame]]:
        """The leaves, each with its frame. A clip that `unrolls` declines is a leaf too."""
        self.spend(20)
        frame = self.within(element, frame)
        if element.tag in LEAVES or (element.tag == "Clip" and not unrolls(element, frame)):
            yield element, frame
        elif element.tag == "Clip":
            for inner in self._passes(element, frame) if not frame.clips or flag(element, "enable", True) else ():
                for child in self.content(element):
                    yield from self.walk(child, inner, unrolls)
        elif element.tag == "Video":
            self.dropped["videos"] += 1
        else:
            inner = self._warped(element, frame) if element.tag == "Warps" else frame
            for child in (child for child in element if child.tag != "Warp"):
                yield from self.walk(child, inner, unrolls)

    def _passes(self, clip: Element, frame: Frame) -> Iterator[Frame]:
        (start, end), time = self.edges(clip, frame), number(clip, "playStart")
        first, last, unit = number(clip, "loopStart"), number(clip, "loopEnd"), clip.get("contentTimeUnit", frame.unit)
        while start < min(end, frame.end) - 1:
            self.spend(20)
            inner = self.anchored(frame, unit, start, time)
            stop = min(end, inner.tick(last)) if first < last and time < last else end
            if stop > frame.start:
                yield replace(
                    inner, start=max(start, frame.start), end=min(stop, frame.end), clips=(*frame.clips, clip)
                )
            start, time = stop, first

    def _warped(self, warps: Element, frame: Frame) -> Frame:
        pairs = sorted({number(warp, "time"): number(warp, "contentTime") for warp in warps.findall("Warp")}.items())
        outer, inner = [time for time, _ in pairs], [time for _, time in pairs]
        if len(pairs) < 2 or min(np.diff(inner)) <= 0:
            raise MusicError("It has a warp that does not run forwards.")
        out, back = _line(inner, outer), _line(outer, inner)
        unit = warps.get("contentTimeUnit", "seconds")
        return replace(
            frame, unit=unit, tick=lambda time: frame.tick(out(time)), time=lambda tick: back(frame.time(tick))
        )
