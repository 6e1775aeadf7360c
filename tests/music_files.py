"""Small tagged music files, made on the spot."""

import io
import subprocess
import wave

import mutagen
import numpy as np
import soundfile
from PIL import Image

RATE = 44_100


def sweep(seconds, rate=RATE):
    """Stereo, and different at every moment, so that a misplaced sample shows."""
    time = np.arange(round(seconds * rate)) / rate
    return (np.stack([np.sin(2 * np.pi * (f + 40 * time) * time) for f in (220, 330)], 1) * 12_000).astype(np.int16)


def flac(path, sound=None, rate=RATE, subtype="PCM_16", **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, sweep(0.2) if sound is None else sound, rate, subtype)
    file = mutagen.File(path)
    file.update({name: value if isinstance(value, list) else str(value) for name, value in tags.items()})
    file.save()
    return path


def encoded(path, sound, *options):
    """By the ffmpeg program. The ending picks the format."""
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["ffmpeg", "-v", "error", "-f", "s16le", "-ar", str(RATE), "-ac", "2", "-i", "-", *options, str(path)]
    subprocess.run(command, input=sound.tobytes(), check=True)
    return path


def picture(colour, size=300):
    Image.new("RGB", (size, size), colour).save(made := io.BytesIO(), "PNG")
    return made.getvalue()


def frames_of(wav):
    """On the scale of 16 bits."""
    with wave.open(io.BytesIO(wav)) as file:
        assert len(wav) == 44 + file.getnframes() * 2 * file.getsampwidth()
    return soundfile.read(io.BytesIO(wav))[0] * 32768
