"""A parametric equaliser: two cuts of 12 dB an octave, two shelves and three bells."""

import math

from audio_host.dsp import sections
from audio_host.dsp.sections import BUTTERWORTH, SIZE, warp
from audio_host.memory import floats
from audio_host.params import CHANGED, RATE, Param, hertz, places
from audio_host.processor import STEREO, Processor

NO_LOW_CUT, NO_HIGH_CUT = 10, 20_000


def _band(name: str, frequency: float) -> tuple[Param, ...]:
    width = (Param(f"{name}_q", "", 0.2, 12, 1, "log"),) if name.startswith("band") else ()
    return hertz(f"{name}_freq", frequency), Param(f"{name}_gain", "dB", -18, 18, 0), *width


PARAMS = (
    hertz("low_cut", NO_LOW_CUT, NO_LOW_CUT, 2000),
    *_band("low", 100), *_band("band1", 300), *_band("band2", 1000), *_band("band3", 3500), *_band("high", 8000),
    hertz("high_cut", NO_HIGH_CUT, 500),
)  # fmt: skip
LOW_CUT, LOW, _, BELLS = places(PARAMS)[:4]
HIGH, _, HIGH_CUT, COUNT = places(PARAMS)[-4:]
SECTIONS = 7


def process(params: int, state: int, audio: int, other: int) -> None:
    values, bank = floats(params, COUNT), floats(state, SECTIONS * SIZE)
    if values[CHANGED]:
        values[CHANGED], rate = 0, values[RATE]
        sections.high_pass(bank, values[LOW_CUT], rate, values[LOW_CUT] > NO_LOW_CUT)
        sections.low_pass(bank[SIZE:], values[HIGH_CUT], rate, values[HIGH_CUT] < NO_HIGH_CUT)
        a = 10 ** (values[LOW + 1] / 40)
        sections.tune(
            bank[2 * SIZE :], warp(values[LOW], rate) / math.sqrt(a), BUTTERWORTH, 1.0, BUTTERWORTH * a, a * a
        )
        a = 10 ** (values[HIGH + 1] / 40)
        sections.tune(
            bank[3 * SIZE :], warp(values[HIGH], rate) * math.sqrt(a), BUTTERWORTH, a * a, BUTTERWORTH * a, 1.0
        )
        for bell in range(3):
            a = 10 ** (values[BELLS + 3 * bell + 1] / 40)
            damping = 1 / (values[BELLS + 3 * bell + 2] * a)
            sections.tune(
                bank[(4 + bell) * SIZE :], warp(values[BELLS + 3 * bell], rate), damping, 1.0, damping * a * a, 1.0
            )
    for section in range(SECTIONS):
        sections.run(bank[section * SIZE :], floats(audio, STEREO))


EFFECT = Processor(
    "eq", process, PARAMS, lambda rate: SECTIONS * SIZE, about="low and high are shelves, band1 to band3 bells"
)
