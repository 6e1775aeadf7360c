"""Named curves over a span, for velocities and controllers."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Shape = Literal[
    "linear", "crescendo", "decrescendo", "swell", "ease_in", "ease_out", "ease_in_out", "lfo", "step", "hold"
]


def shaped(
    shape: Shape, along: NDArray[np.float64], peak_at: float = 0.5, cycles: float = 1, phase: float = 0
) -> NDArray[np.float64]:
    """From 0 to 1, at places from 0 to 1. `peak_at` is also where a step switches."""
    return {
        "linear": lambda: along,
        "crescendo": lambda: along,
        "decrescendo": lambda: 1 - along,
        "swell": lambda: np.interp(along, [0, peak_at, 1], [0, 1, 0]),
        "ease_in": lambda: along**2,
        "ease_out": lambda: 1 - (1 - along) ** 2,
        "ease_in_out": lambda: (1 - np.cos(np.pi * along)) / 2,
        "lfo": lambda: (1 + np.sin(2 * np.pi * (along * cycles + phase))) / 2,
        "step": lambda: 1.0 * (along >= peak_at),
        "hold": lambda: 0 * along,
    }[shape]()
