"""The synth as a sound of the sampler: regions that play band-limited single cycles, and one that plays noise.

Each oscillator of a note is a voice with a filter of its own. As the filter is linear, that equals filtering their sum.
"""

import threading
from functools import cache

import numpy as np

from audio_host.memory import Array, address
from audio_host.soundfont import generators as gen
from audio_host.soundfont.bank import PADDING, REGION, Preset, modulator_table
from audio_host.synth.params import MAX_UNISON, WAVES

CYCLE = 2048
LEVELS_PER_OCTAVE, LEVELS = 4, 37  # each level holds fewer harmonics than the one before, from 512 down to 1
TABLE_BYTES = 2 * (CYCLE + 4)
SECOND_RANK, SUB_RANK, NOISE_RANK = MAX_UNISON, 2 * MAX_UNISON, 2 * MAX_UNISON + 1
SUB_WAVE = WAVES.index("sine")
NOISE_FRAMES = 2**18
LOUDNESS = 7000  # RMS of every wave, in 16-bit units
_BUILDING = threading.Lock()


def _spectra() -> list[Array]:
    n = np.arange(1, 513)

    def partials(levels: dict[int, float]) -> Array:
        return np.array([levels.get(harmonic, 0) for harmonic in n.tolist()])

    shapes = {
        "saw": 1 / n,
        "square": n % 2 / n,
        "pulse": (1 - np.exp(-0.5j * np.pi * n)) / n,
        "triangle": np.sin(np.pi * n / 2) / n**2,
        "sine": partials({1: 1}),
        "organ": partials({1: 1, 2: 0.8, 3: 0.6, 4: 0.35, 6: 0.2, 8: 0.22}),
        "glass": partials({1: 1, 2: 0.25, 4: 0.45, 7: 0.25, 10: 0.14, 14: 0.12, 19: 0.05}),
    }
    return [shapes[wave] / np.linalg.norm(shapes[wave]) for wave in WAVES]


@cache
def _memory() -> tuple[Array, Array, Array]:
    limits = np.floor(512 / 2 ** (np.arange(LEVELS) / LEVELS_PER_OCTAVE))
    spectra = np.array(_spectra())[:, None] * (np.arange(1, 513) <= limits[:, None])
    cycles = np.fft.irfft(-1j * np.pad(spectra, ((0, 0), (0, 0), (1, 0))), CYCLE) * (CYCLE * LOUDNESS / np.sqrt(2))
    tables = np.ascontiguousarray(cycles.take(np.arange(-1, CYCLE + 3), -1, mode="wrap").round(), np.int16)
    noise = np.random.default_rng(0).uniform(-1, 1, NOISE_FRAMES) * LOUDNESS * np.sqrt(3)
    gentler = {(gen.VELOCITY | gen.CONCAVE | gen.FALLING, gen.NO_SOURCE, gen.ATTENUATION): 600}
    modulators = modulator_table((key, (amount, 0)) for key, amount in (gen.DEFAULT_MODULATORS | gentler).items())
    return tables, np.resize(noise.astype(np.int16), NOISE_FRAMES + PADDING + 1), modulators


def synth_preset(rate: int) -> Preset:
    """Kernels read it by address, so threads that ask at once must all get the one that the cache keeps."""
    with _BUILDING:
        return _preset(rate)


@cache
def _preset(rate: int) -> Preset:
    tables, noise, modulators = _memory()
    regions = np.zeros(NOISE_RANK + 1, REGION)
    regions[:] = (
        address(tables),
        0,
        CYCLE,
        0,
        CYCLE,
        address(modulators),
        len(modulators),
        440 * CYCLE,
        69,
        gen.DEFAULTS,
    )
    regions[NOISE_RANK] = (
        address(noise),
        0,
        NOISE_FRAMES,
        0,
        NOISE_FRAMES,
        address(modulators),
        len(modulators),
        rate,
        69,
        gen.DEFAULTS,
    )
    regions["generators"][NOISE_RANK, gen.SCALE_TUNING] = 0
    regions["generators"][:, gen.VIB_LFO + 1] = -700  # the modulation wheel's vibrato, at about 5.5 Hz
    return Preset("Synth", np.tile(np.array([0, 127, 0, 127], np.uint8), (len(regions), 1)), regions)
