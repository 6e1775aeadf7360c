"""The audio between an engine and a sound card. Neither side ever needs Python's lock to move it."""

import ctypes
import sys
from functools import cache
from typing import Any

import numba
import numpy as np

from audio_host.jit import OPTIONS, QUANTUM, inline
from audio_host.memory import Array, Row, address, call, fence, floats, view, zeros
from audio_host.plan import PACE

QUANTA = 4096
FRAMES = QUANTA * QUANTUM
SPARE_SECONDS, HURRY_SECONDS = 0.001, 0.05
PATIENT_NAPS = 4
FOREVER = 2**62
_NAP = (ctypes.CDLL("kernel32").Sleep, 1) if sys.platform == "win32" else (ctypes.CDLL(None).usleep, 400)


@inline
def _put(pace: Row, target: int, index: int, sample: float) -> None:
    """Whole numbers get triangular dither, but silence stays silent."""
    if pace.width == 4:
        floats(target, index + 1)[index] = min(max(sample, -1), 1)
        return
    pace.noise = (pace.noise * 1664525 + 1013904223) & 0xFFFFFFFF
    scale, noise = 1 << (8 * pace.width - 1), ((pace.noise >> 20) - (pace.noise >> 8 & 4095)) / 4096 * (sample != 0)
    word = int(np.floor(min(max(sample * scale + noise, -scale), scale - 1) + 0.5))
    for byte in range(pace.width):
        view(target + index * pace.width, pace.width, np.uint8)[byte] = word >> 8 * byte & 255


def _callback(given: int, target: int, frames: int, times: int, status: int, location: int) -> int:
    pace = view(location, 1, PACE)[0]
    for _ in range(PATIENT_NAPS):  # a driver that has fallen behind asks for several buffers at once
        if pace.until and pace.written * QUANTUM - pace.read < frames:
            call(pace.nap, pace.nap_length, 0, 0, 0)
    ready = min(np.int64(frames), pace.written * QUANTUM - pace.read)
    fence()
    mix, heard = floats(pace.mix, 2 * FRAMES), floats(pace.heard, 2 * FRAMES)
    for frame in range(frames):
        at = (pace.read + frame) % FRAMES
        place = at // QUANTUM * 2 * QUANTUM + at % QUANTUM
        left, right = (mix[place], mix[place + QUANTUM]) if frame < ready else (np.float32(0), np.float32(0))
        for side in range(pace.outputs):
            _put(
                pace,
                target,
                frame * pace.outputs + side,
                (left + right) / 2 if pace.outputs == 1 else right if side else left,
            )
        for side in range(2 * (given != 0)):
            heard[2 * at + side] = floats(given, frames * pace.inputs)[frame * pace.inputs + side % pace.inputs]
    fence()
    pace.read += ready
    pace.burst = max(pace.burst, np.int64(frames))
    pace.underruns += ready < frames and pace.read > 0 and pace.until != 0
    pace.dropouts += status & 4 != 0
    return 0


@cache
def callback() -> Any:
    signature = f"int32(int64, int64, {'int32' if sys.platform == 'win32' else 'int64'}, int64, int32, int64)"
    return numba.cfunc(signature, cache=True, **OPTIONS)(_callback)


class Ring:
    """`taps` are the mix and the master as the engine writes them. `heard` is the input, at the frame then played."""

    def __init__(self, rate: int, buffer: int) -> None:
        self.rate, self.buffer = rate, buffer
        self.taps, self.heard, self.paces = zeros((2, QUANTA, 2, QUANTUM)), zeros((FRAMES, 2)), zeros(1, PACE)
        self.pace = pace = self.paces[0]
        pace["mix"], pace["heard"] = address(self.taps), address(self.heard)
        pace["nap"], pace["nap_length"] = ctypes.cast(_NAP[0], ctypes.c_void_p).value, _NAP[1]

    @property
    def read(self) -> int:
        return int(self.pace["read"])

    @property
    def written(self) -> int:
        return int(self.pace["written"]) * QUANTUM

    @property
    def depth(self) -> int:
        """Frames that the engine keeps ready. Each underrun adds to them."""
        spare = SPARE_SECONDS * (1 + 2 * min(int(self.pace["underruns"]), 12))
        return max(self.buffer, int(self.pace["burst"])) + round(spare * self.rate)

    def flow(self) -> None:
        self.pace["ahead"], self.pace["until"] = self.depth, FOREVER

    def hurry(self) -> None:
        """Has the engine work well ahead and then return, so that Python has time for a change."""
        ahead = self.depth + round(HURRY_SECONDS * self.rate)
        self.pace["ahead"], self.pace["until"] = ahead, max(self.written + QUANTUM, self.read + ahead) // QUANTUM

    def quanta(self, tap: int, start: int, end: int) -> Array:
        return self.taps[tap].take(range(start // QUANTUM, end // QUANTUM), 0, mode="wrap")

    def fade_out(self) -> None:
        """The last four quanta, which wait to be played."""
        last = np.arange(self.written // QUANTUM - 4, self.written // QUANTUM) % QUANTA
        self.taps[0, last] *= np.linspace(1, 0, 4 * QUANTUM, dtype=np.float32).reshape(4, 1, QUANTUM)
