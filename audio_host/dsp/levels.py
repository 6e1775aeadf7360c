"""Gains that never step."""

from audio_host import lanes
from audio_host.jit import QUANTUM, inline
from audio_host.lanes import WIDTH, Lanes, load, store
from audio_host.memory import Array
from audio_host.processor import STEREO

SILENCE = -96  # dB


@inline
def ramp(start: float, end: float, frame: int) -> Lanes:
    """Sixteen frames of a line that reaches `end` on the quantum's last frame."""
    return start + (end - start) * ((lanes.counting() + (frame + 1)) * (1 / QUANTUM))


@inline
def amplitude(decibels: float) -> float:
    return 10 ** (decibels / 20) if decibels > SILENCE else 0.0


@inline
def follow(state: Array, at: int, value: float) -> tuple[float, float]:
    """A value as it was a quantum ago, and as it is. Takes two floats of state."""
    before = state[at] if state[at + 1] else value
    state[at], state[at + 1] = value, 1
    return float(before), float(value)


@inline
def blend(audio: Array, wet: Array, shares: tuple[float, float]) -> None:
    """Cross from the audio to its processed form, by a share that moves."""
    for at in range(0, STEREO, WIDTH):
        share = ramp(shares[0], shares[1], at % QUANTUM)
        store(audio, at, load(audio, at) * (1 - share) + load(wet, at) * share)
