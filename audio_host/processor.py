"""The one interface of everything in the mixer: built-in effects, faders, and processors from outside.

A processor is a C function of four addresses, called once for each quantum: its parameters, its state, the audio that
it changes in place, and other audio that it may read. Audio is float32 [side, QUANTUM].
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numba

from audio_host.jit import OPTIONS, QUANTUM
from audio_host.params import Param

STEREO = 2 * QUANTUM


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

    @cached_property
    def compiled(self) -> Any:
        return numba.cfunc("void(int64, int64, int64, int64)", cache=True, **OPTIONS)(self.process)

    @property
    def address(self) -> int:
        return self.process if isinstance(self.process, int) else self.compiled.address
