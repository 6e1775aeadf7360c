"""Several people on one installation."""

from io import BytesIO

import numpy as np
import soundfile


def wav():
    soundfile.write(file := BytesIO(), np.sin(np.arange(2400) / 9) / 2, 48_000, format="WAV")
    return file.getvalue()
