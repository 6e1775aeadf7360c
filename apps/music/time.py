"""Ticks, bars and seconds."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, Field

from apps.music.errors import MusicError

QUARTER = 13_440
WHOLE = 4 * QUARTER
MAX_TICK = 40_000 * QUARTER  # 10,000 bars of 4/4; sums of two ticks still fit 32 bits
RAMP_STEP = QUARTER // 8  # a tempo ramp is a staircase this fine, in playback and in MIDI files alike

Tick = Annotated[int, Field(ge=0, le=MAX_TICK)]
Length = Annotated[int, Field(ge=1, le=MAX_TICK)]
Offset = Annotated[int, Field(ge=-MAX_TICK, le=MAX_TICK)]
Bpm = Annotated[float, Field(ge=1, le=2000)]
Numerator = Annotated[int, Field(ge=1, le=255)]
Denominator = Literal[1, 2, 4, 8, 16, 32, 64]


class Value(BaseModel):
    """An immutable value that refuses unknown fields."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )


class Tempo(Value):
    tick: Tick = 0
    bpm: Bpm = 120
    ramp: bool = Field(default=False, description="Glide to the next tempo instead of holding this one")


class Meter(Value):
    tick: Tick = 0
    numerator: Numerator = 4
    denominator: Denominator = 4


def parse_meter(text: str) -> dict[str, int]:
    match = re.fullmatch(r"\s*([1-9]\d?)\s*/\s*(1|2|4|8|16|32|64)\s*", text)
    if not match:
        raise MusicError(f'"{text}" is not a meter. Write one such as "3/4" or "7/8".')
    return {"numerator": int(match[1]), "denominator": int(match[2])}


class Bar(NamedTuple):
    number: int
    start: int
    end: int
    beat: int  # ticks in one beat

    @property
    def beats(self) -> int:
        return -((self.start - self.end) // self.beat)

    @property
    def pulse(self) -> int:
        """The ticks of a felt beat, which in a compound meter is the dotted one."""
        return self.beat * (3 if self.beat < QUARTER and self.beats % 3 == 0 and self.beats > 3 else 1)


class MeterMap:
    """Bars count from 1. A meter change starts a bar, so one that falls inside a bar cuts that bar short."""

    def __init__(self, meters: Sequence[Meter]) -> None:
        self.starts = [meter.tick for meter in meters]
        self.beats = [WHOLE // meter.denominator for meter in meters]
        self.lengths = [meter.numerator * beat for meter, beat in zip(meters, self.beats, strict=True)]
        self.numbers = [1]
        for start, end, length in zip(self.starts, self.starts[1:], self.lengths, strict=False):
            self.numbers.append(self.numbers[-1] - (start - end) // length)

    def bar(self, number: int) -> Bar:
        part = bisect_right(self.numbers, number) - 1
        start = self.starts[part] + (number - self.numbers[part]) * self.lengths[part]
        return Bar(
            number, start, min([start + self.lengths[part], *self.starts[part + 1 : part + 2]]), self.beats[part]
        )

    def bar_at(self, tick: int) -> Bar:
        part = bisect_right(self.starts, tick) - 1
        return self.bar(self.numbers[part] + (tick - self.starts[part]) // self.lengths[part])

    def numbers_at(self, ticks: NDArray[np.int32]) -> NDArray[np.int64]:
        parts = np.searchsorted(self.starts, ticks, "right") - 1
        return np.take(self.numbers, parts) + (ticks - np.take(self.starts, parts)) // np.take(self.lengths, parts)

    def edges_at(self, ticks: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The start and end of each tick's bar. The first meter also counts backwards from the start."""
        parts = np.searchsorted(self.starts, ticks.clip(0), "right") - 1
        lengths = np.take(self.lengths, parts)
        starts = ticks - (ticks - np.take(self.starts, parts)) % lengths
        return starts, np.minimum(starts + lengths, np.take([*self.starts[1:], 2 * MAX_TICK], parts))

    def full_length(self, tick: int) -> int:
        """Of a bar in the meter that holds at a tick."""
        return self.lengths[bisect_right(self.starts, tick) - 1]

    def cover(self, start: int, end: int) -> tuple[int, int]:
        """The whole bars around a range."""
        return self.bar_at(start).start, min(self.bar_at(max(start, end - 1)).end, MAX_TICK)

    def describe(self, start: int, end: int) -> str:
        first, last = self.bar_at(start).number, self.bar_at(max(start, end - 1)).number
        return f"bar {first}" if first == last else f"bars {first}-{last}"

    def parse(self, place: str) -> int:
        """The tick of `bar` or `bar:beat`."""
        match = re.fullmatch(r"\s*([1-9]\d{0,5})(?::(\d{1,3}(?:\.\d{1,9})?))?\s*", place)
        bar = self.bar(int(match[1])) if match else None
        if not match or not bar or bar.end > MAX_TICK or not 1 <= float(match[2] or 1) < bar.beats + 1:
            raise MusicError(
                f'"{place}" is not a place in the song. Write a bar, or a bar and one of its beats, from 1: "9" or "9:2.5".'
            )
        return bar.start + round((float(match[2] or 1) - 1) * bar.beat)

    def position(self, tick: int) -> str:
        """`bar:beat`, both from 1."""
        bar = self.bar_at(tick)
        return f"{bar.number}:{round(1 + (tick - bar.start) / bar.beat, 3):g}"


class TempoMap:
    """Time as straight lines between the corners (`ticks`, `seconds`), at `bpms` from each corner on."""

    def __init__(self, tempos: Sequence[Tempo]) -> None:
        ticks, bpms = [], []
        for tempo, following in zip(tempos, [*tempos[1:], None], strict=True):
            if tempo.ramp and following:
                steps = np.arange(tempo.tick, following.tick, RAMP_STEP)
                ticks += steps.tolist()
                bpms += np.interp(
                    steps + RAMP_STEP / 2, [tempo.tick, following.tick], [tempo.bpm, following.bpm]
                ).tolist()
            else:
                ticks.append(tempo.tick)
                bpms.append(tempo.bpm)
        self.ticks = np.array([*ticks, 2 * MAX_TICK], np.float64)
        self.bpms = np.array(bpms, np.float64)
        self.seconds = np.concatenate([[0], np.cumsum(np.diff(self.ticks) / QUARTER * 60 / self.bpms)])

    def seconds_at(self, ticks: ArrayLike) -> NDArray[np.float64]:
        return np.interp(np.asarray(ticks, np.float64), self.ticks, self.seconds)

    def tick_seconds(self, tick: int) -> float:
        """How long one tick lasts there."""
        return 60 / QUARTER / float(self.bpms[np.searchsorted(self.ticks, tick, "right") - 1])

    def tick_at(self, seconds: float) -> int:
        return round(float(np.interp(seconds, self.seconds, self.ticks)))
