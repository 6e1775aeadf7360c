"""Automation: lines between points, each straight, bowed or held."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from apps.music.records import Point

BOW_STEPS = 32


def polyline(points: Sequence[Point], logarithmic: bool = False) -> tuple[list[float], list[float]]:
    """The same curve as short straight lines. Two corners on one tick make a step."""
    ticks: list[float] = []
    values: list[float] = []
    for point, following in zip(points, [*points[1:], None], strict=False):
        if not following:
            ticks.append(point.tick)
            values.append(point.value)
        elif point.hold:
            ticks += [point.tick, following.tick]
            values += [point.value, point.value]
        else:
            along = np.linspace(0, 1, BOW_STEPS if point.curve or logarithmic else 1, endpoint=False)
            share = along**4.0**-point.curve
            ticks += (point.tick + along * (following.tick - point.tick)).tolist()
            if logarithmic:
                values += (point.value * (following.value / point.value) ** share).tolist()
            else:
                values += (point.value + (following.value - point.value) * share).tolist()
    return ticks, values


def spliced(points: Sequence[Point], pieces: Sequence[tuple[int, int, int]]) -> list[Point]:
    """The curve cut into pieces, each (start, end, new start), with a point wherever a cut would bend it."""
    if not points:
        return []
    line, result = polyline(points), {}
    for start, end, to in pieces:
        for tick in (start, end - 1):
            if points[0].tick < end and start <= points[-1].tick and 0 < tick <= points[-1].tick + (tick == start):
                before = next((point for point in reversed(points) if point.tick <= tick), points[0])
                result[tick - start + to] = Point(
                    tick=tick - start + to, value=float(np.interp(tick, *line)), hold=before.hold
                )
        result |= {
            p.tick - start + to: Point(**dict(p) | {"tick": p.tick - start + to})
            for p in points
            if start <= p.tick < end
        }
    return [result[tick] for tick in sorted(result)] or [Point(tick=0, value=points[-1].value)]


def converted(points: Sequence[Point], convert: Callable[[float], float], step: float = math.inf) -> list[Point]:
    """The same curve in other units, as straight lines. Each is split until it moves by at most `step` decibels,
    where the units are amplitudes on one side and decibels on the other."""
    ticks, values = polyline(points)
    result: dict[int, Point] = {}
    for index, (tick, value) in enumerate(zip(ticks, values, strict=True)):
        end, target = ticks[min(index + 1, len(ticks) - 1)], values[min(index + 1, len(ticks) - 1)]
        moves = max(abs(target - value), abs(convert(target) - convert(value)))
        count = min(max(1, math.ceil(moves / step)), 24) if end > tick else 1
        is_held = target == value and ticks[index + 2 : index + 3] == [end]
        for part in range(count):
            at = round(tick + (end - tick) * part / count)
            result[at] = Point(tick=at, value=convert(value + (target - value) * part / count), hold=is_held)
    return list(result.values())


def apart(points: Iterable[Point]) -> list[Point]:
    """In order, with one on a tick. Where two make a step, the first goes a tick earlier."""
    result: dict[int, Point] = {}
    for point in sorted(points, key=lambda point: point.tick):
        if point.tick in result and point.tick:
            result.setdefault(point.tick - 1, result[point.tick].model_copy(update={"tick": point.tick - 1}))
        result[point.tick] = point
    return [result[tick] for tick in sorted(result)]
