"""Automation: lines between points, each straight, bowed or held."""

from collections.abc import Sequence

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
