"""Measures a render as it goes by: each signal's loudness, peaks, spectrum and width over time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from audio_host.jit import QUANTUM
from audio_host.library import Library
from audio_host.loudness import Loudness, gated
from audio_host.memory import Array
from audio_host.offline import AHEAD, Job, run

BLOCK = 256  # quanta
WINDOW = 4096  # frames at the start of each block that go into its spectrum
EDGES = 22.1 * 2 ** (np.arange(11))  # octaves, centred on 31 Hz to 16 kHz


@dataclass
class Survey:
    """Of the mix and then each stem. Peaks, spectra and sides have a row for each block of `block_seconds`."""

    block_seconds: float
    tenths: Array  # [signal, tenth of a second]: K-weighted power
    peaks: Array  # [signal, block]: true peak
    spectra: Array  # [signal, block, octave]: power
    sides: Array  # [signal, block, 2]: power of the middle and of the sides

    @property
    def loudness(self) -> tuple[float | None, float]:
        """The mix's, in LUFS, and its true peak in dB."""
        return gated(self.tenths[0]), 20 * float(np.log10(self.peaks[0].max() + 1e-10))


def survey(job: Job, library: Library) -> Survey:
    meters = [Loudness(job.rate) for _ in range(1 + len(job.stems))]
    bins = np.searchsorted(np.fft.rfftfreq(WINDOW, 1 / job.rate), EDGES[:-1])
    window = (np.hanning(WINDOW) * (4 / WINDOW / np.sqrt(3) / 2)).astype(np.float32)

    def measure(taps: Array) -> Sequence[Array]:
        peaks = np.array([meter.add(tap) for meter, tap in zip(meters, taps, strict=True)])
        left, right = (taps[:, : WINDOW // QUANTUM, side].reshape(len(taps), -1) for side in range(2))
        middle, side = left + right, left - right
        spectrum = np.fft.rfft(middle * window)
        powers = np.stack([np.einsum("ij,ij->i", each, each) for each in (middle, side)], 1)
        return peaks, np.add.reduceat(spectrum.real**2 + spectrum.imag**2, bins, 1), powers

    with ThreadPoolExecutor(1, "survey") as worker:  # a few blocks behind the render, on another core
        coming = []
        for taps, _, _ in run(job, library):
            coming += [worker.submit(measure, taps[:, at : at + BLOCK]) for at in range(0, taps.shape[1], BLOCK)]
            if len(coming) > AHEAD:
                coming[-AHEAD].result()
        results = [each.result() for each in coming]
    peaks, spectra, sides = (np.stack(each, 1) for each in zip(*results, strict=True))
    return Survey(BLOCK * QUANTUM / job.rate, np.array([meter.tenths for meter in meters]), peaks, spectra, sides)
