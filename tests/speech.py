"""Speech made by espeak-ng."""

import importlib.util
import shutil
import subprocess

import numpy as np
import pytest

from apps.connectors.voice import sound

needs_voice = pytest.mark.skipif(
    not (shutil.which("espeak-ng") and importlib.util.find_spec("piper_tts")),
    reason="Needs espeak-ng and the voice extra",
)


def spoken(*parts):
    """Of words, and of pauses in seconds."""

    def samples(part):
        if not isinstance(part, str):
            return np.zeros(int(part * sound.RATE), np.float32)
        made = subprocess.run(
            ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", part], capture_output=True, check=True
        )
        return sound.decode(made.stdout)

    return np.concatenate(list(map(samples, parts)))
