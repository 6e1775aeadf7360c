"""What the meters of a live engine show."""

from typing import Any

import numpy as np

from audio_host.engine import Engine
from audio_host.jit import QUANTUM
from audio_host.lanes import WIDTH
from audio_host.loudness import Loudness
from audio_host.mixer.wiring import PEAK, POWER, QUANTA

PEAK_FALL = 30  # dB a second
RMS_SECONDS = 0.3


class Meters:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.loudness = engine, Loudness(engine.rate)
        self._shown: dict[int, np.ndarray] = {}

    def read(self) -> dict[str, Any]:
        """For each strip its id, then the peak and RMS of each side as amplitudes; and the master's loudness."""
        current = self.engine.current
        ids, units = list(current.slots), current.bay.units
        sums = np.array([units[id, "meter"].state for id in ids]).reshape(len(ids), -1 if ids else QUANTA + 1)
        for id in ids:
            units[id, "meter"].state[:] = 0
        frames = np.maximum(sums[:, QUANTA, None], 1) * QUANTUM
        seconds = frames / self.engine.rate
        before = np.array([self._shown.get(id, np.zeros(4)) for id in ids]).reshape(-1, 4)
        peaks = np.maximum(
            sums[:, PEAK:POWER].reshape(-1, 2, WIDTH).max(2), before[:, ::2] * 10 ** (-PEAK_FALL * seconds / 20)
        )
        powers = sums[:, POWER:QUANTA].reshape(-1, 2, WIDTH).sum(2) / frames
        powers += (before[:, 1::2] ** 2 - powers) * np.exp(-seconds / RMS_SECONDS)
        shown = np.stack([peaks, np.sqrt(powers)], 2).reshape(-1, 4)
        self._shown = dict(zip(ids, shown, strict=True))
        loudness = {
            "short": self.loudness.short_term,
            "integrated": self.loudness.integrated,
            "peak": self.loudness.true_peak,
        }
        return {"strips": [(id, *levels) for id, levels in zip(ids, shown.tolist(), strict=True)], "loudness": loudness}
