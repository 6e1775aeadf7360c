"""The one interface of everything in the mixer: built-in effects, faders, and processors from outside.

A processor is a C function of four addresses, called once for each quantum: its parameters, its state, the audio that
it changes in place, and other audio that it may read. Audio is float32 [side, QUANTUM].
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numba

from audio_host.jit import OPTIONS, QUANTUM

STEREO = 2 * QUANTUM
# Every parameter array starts with these. The graph sets CHANGED, and the processor clears it.
CHANGED, RATE, BPM, FIRST = range(4)


@dataclass(frozen=True)
class Param:
    name: str
    unit: str
    low: float
    high: float
    default: float
    scale: Literal["linear", "log", "steps"] = "linear"
    choices: tuple[str, ...] = ()

    def limit(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return round(value) if self.scale == "steps" else value


def choice(name: str, *choices: str, default: int = 0) -> Param:
    return Param(name, "", 0, len(choices) - 1, default, "steps", choices)


@dataclass(frozen=True, eq=False)
class Processor:
    """`process` is a function for numba to compile, or the address of one from elsewhere. Sizes depend on the rate."""

    name: str
    process: Callable[[int, int, int, int], None] | int
    params: tuple[Param, ...] = ()
    state: Callable[[int], int] = lambda rate: 16  # floats, zeroed at the start and at each seek
    latency: Callable[[int], int] = lambda rate: 0
    memory: float = 0  # seconds for which it may be silent and yet sound again
    has_sidechain: bool = False
    follows_tempo: bool = False
    about: str = ""
    presets: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @cached_property
    def _compiled(self) -> Any:
        return numba.cfunc("void(int64, int64, int64, int64)", cache=True, **OPTIONS)(self.process)

    @property
    def address(self) -> int:
        return self.process if isinstance(self.process, int) else self._compiled.address
