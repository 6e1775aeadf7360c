"""Trying out a sound card's settings."""

import time

import numpy as np

from audio_host.devices.cards import Card
from audio_host.devices.ring import Ring
from audio_host.devices.settings import Settings
from audio_host.errors import SoundError
from audio_host.jit import QUANTUM
from audio_host.memory import Array

LEVEL = 1 / 8
STANDS_OUT = 20  # times the median, for an echo to count


def _play(settings: Settings, sound: Array, seconds: float) -> Card:
    """The sound in silence of that length, which the ring must hold."""
    ring, quanta = Ring(settings.rate, settings.buffer), round(seconds * settings.rate / QUANTUM)
    ring.taps[0, :quanta] = np.pad(sound * LEVEL, (0, quanta * QUANTUM - len(sound))).reshape(-1, 1, QUANTUM)
    ring.pace["written"], deadline = quanta, time.monotonic() + seconds + 3
    card = Card(settings, ring)
    while ring.read < ring.written and time.monotonic() < deadline:
        time.sleep(0.05)
    card.close()
    return card


def play_tone(settings: Settings) -> None:
    """440 Hz at -18 dB, for a second."""
    at = np.arange(settings.rate) / settings.rate
    _play(settings, np.sin(2 * np.pi * 440 * at) * np.minimum(1, np.minimum(at, 1 - at) * 100), 1.3)


def late_ms(settings: Settings) -> float:
    """How much later than the driver states a sweep comes back to the input."""
    if not settings.input:
        raise SoundError("Choose an input first.")
    at, lead = np.arange(settings.rate // 10) / settings.rate, settings.rate // 2  # a driver needs time to settle
    sweep = np.sin(2 * np.pi * (500 + 37_500 * at) * at) * np.hanning(len(at))
    card = _play(settings, np.pad(sweep, (lead, 0)), 1.3)
    heard = card.ring.heard[: card.ring.written]
    spectra = np.fft.rfft(heard, axis=0) * np.fft.rfft(sweep, len(heard)).conj()[:, None]
    echoes = np.abs(np.fft.irfft(spectra, axis=0)).max(1)
    if echoes.max() <= STANDS_OUT * np.median(echoes):
        raise SoundError("The input did not hear the sweep. Connect it to the output, or turn up the loudspeakers.")
    return round(float(echoes.argmax() - lead - sum(card.latencies)) / settings.rate * 1000, 1)
