"""Writing sound files, with dither and tags."""

from pathlib import Path

import numpy as np
import soundfile

from audio_host.errors import SoundError
from audio_host.jit import entry
from audio_host.memory import Array

ENDINGS = (".wav", ".flac", ".mp3", ".ogg")
LARGEST_WAV = 2**32 - 2**20
MP3_RATES = (32_000, 44_100, 48_000)


@entry
def _dither(samples: Array, words: Array, first: int, bits: int) -> bool:
    """Rounds with triangular noise of one step each way, and says whether it clipped.

    The noise is a hash of the sample's number, so it is the same at any block size, and the loop vectorises.
    """
    scale, overs = 2.0 ** (bits - 1), 0
    for index in range(len(samples)):
        noise = np.uint32((first + index) * 0x9E3779B1)
        noise = np.uint32((noise ^ noise >> 15) * 0x85EBCA6B)
        noise = np.uint32((noise ^ noise >> 13) * 0xC2B2AE35)
        noise ^= noise >> 16
        level = samples[index] * scale + (np.int32(noise >> 16) - np.int32(noise & 0xFFFF)) * (1 / 65536)
        overs += abs(samples[index]) > 1
        words[index] = np.int32(np.floor(min(max(level, -scale), scale - 1) + 0.5)) << (32 - bits)
    return overs > 0


class Encoder:
    def __init__(self, path: Path, rate: int, bits: int, most_frames: int, tags: dict[str, str]) -> None:
        self.path, self.ending, self.tags = (
            path,
            path.suffix.lower(),
            {name: text for name, text in tags.items() if text},
        )
        self.bits, self.frames, self.clips = bits, 0, False
        if self.ending == ".mp3" and rate not in MP3_RATES:
            raise SoundError("MP3 has the rates 32000, 44100 and 48000.")
        if self.ending == ".flac" and bits == 32:
            raise SoundError("FLAC has 16 or 24 bits.")
        depth = "FLOAT" if bits == 32 else f"PCM_{bits}"
        settings = {
            ".wav": {"format": "WAV" if most_frames * 8 < LARGEST_WAV else "RF64", "subtype": depth},
            ".flac": {"format": "FLAC", "subtype": depth},
            ".mp3": {"format": "MP3", "compression_level": 0, "bitrate_mode": "CONSTANT"},
            ".ogg": {"format": "OGG", "subtype": "VORBIS", "compression_level": 0.2},
        }
        self.file = soundfile.SoundFile(path, "w", rate, 2, **settings[self.ending])  # type: ignore[arg-type]
        for name, text in self.tags.items() if self.ending != ".mp3" else ():
            setattr(self.file, name, text)
        self._salt = sum(self.tags.get("title", "").encode()) << 24  # so that stems' noises do not add up in phase

    def write(self, signal: Array) -> None:
        if self.file.subtype.startswith("PCM"):
            words = np.empty(signal.shape, np.int32)
            samples = np.ascontiguousarray(signal, np.float32).ravel()
            self.clips |= _dither(samples, words.ravel(), self._salt + 2 * self.frames, self.bits)
            signal = words
        elif self.ending != ".wav":
            self.clips |= bool(np.abs(signal).max(initial=0) > 1)
        self.file.write(signal)
        self.frames += len(signal)

    def close(self) -> None:
        self.file.close()
        if self.ending == ".mp3":  # libsndfile would write them as Latin-1
            from mutagen.easyid3 import EasyID3

            tags = EasyID3()
            tags.update(self.tags)
            tags.save(self.path)
