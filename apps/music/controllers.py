"""Controller curves, and the bend range that gives a bend its depth."""

from collections.abc import Sequence

import numpy as np

from apps.music import rows as packed
from apps.music.errors import MusicError
from apps.music.rows import BEND, KEY_PRESSURE, PRESSURE, PROGRAM, SUSTAIN, Rows
from apps.music.song import Range
from apps.music.time import QUARTER

DATA, DATA_FINE, NRPN_FINE, NRPN, RPN_FINE, RPN, RESET = 6, 38, 98, 99, 100, 101, 121
STEP = QUARTER // 16
NAMED_LANES = {"bend": BEND, "pressure": PRESSURE, "program": PROGRAM, "sustain": SUSTAIN}


def parse_lane(name: str) -> int:
    for prefix, first in (("cc", 0), ("pressure", KEY_PRESSURE)):
        number = name.removeprefix(prefix)
        if name != number and number.isdecimal() and len(number) < 4 and int(number) < 128:
            return first + int(number)
    if name not in NAMED_LANES:
        raise MusicError(f'"{name}" is not a lane. Use cc0 to cc127, bend, pressure or sustain.')
    return NAMED_LANES[name]


def curve(lane: int, ticks: np.ndarray, values: np.ndarray) -> Rows:
    """Events for a sampled curve, leaving out those that change nothing."""
    values = np.clip(np.round(values), *packed.lane_range(lane))
    changes = np.diff(values, prepend=np.inf) != 0
    return packed.make("events", start=ticks[changes], lane=lane, value=values[changes])


def ramp(lane: int, span: Range, values: Sequence[float]) -> Rows:
    """A line through values that are spread evenly over a span. It reaches each of them exactly."""
    ticks = np.arange(*span, STEP)
    corners = np.round(np.linspace(0, len(ticks), len(values))).clip(max=len(ticks) - 1)
    return curve(lane, ticks, np.interp(np.arange(len(ticks)), corners, values))


def bend_range(events: Rows) -> float:
    """The semitones of a full bend after these events: two unless RPN 0 says otherwise."""
    depth, selected = 2.0, {RPN: 127, RPN_FINE: 127}
    for _, _, lane, value in events[np.isin(events["lane"], (DATA, DATA_FINE, NRPN, RPN, RPN_FINE, RESET))].tolist():
        if lane in selected:
            selected[lane] = value
        elif lane in (NRPN, RESET):
            selected = {RPN: 127, RPN_FINE: 127}
        elif not any(selected.values()):
            depth = value if lane == DATA else int(depth) + value / 100
    return depth


def set_bend_range(tick: int, depth: float) -> Rows:
    lanes, values = (RPN, RPN_FINE, DATA, DATA_FINE), (0, 0, int(depth), round(depth % 1 * 100))
    return packed.make("events", start=[tick] * 4, lane=lanes, value=values)
