"""Songs, end to end, as one WAV file that is never stored. Any range of it is decoded when it is asked for.

So every browser can play and seek in every format, and an album has no gaps.
"""

import struct
import threading
from bisect import bisect_right
from collections.abc import Generator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Literal

import av
import numpy as np

from apps.core.errors import RefusedError
from apps.library.models import Song
from audio_host.soundfiles import blocks_of

Levelling = Literal["off", "track", "album"]
HEADER, MOST_BYTES, HIGHEST_RATE, DSD_RATE = 44, 2**32 - 64, 192_000, 88_200


def gain_of(song: Song, levelling: Levelling) -> float:
    """As a factor. It never lifts a peak over full scale, nor a song whose peak is unknown."""
    both = [(song.track_gain, song.track_peak), (song.album_gain, song.album_peak)]
    for gain, peak in [] if levelling == "off" else both if levelling == "track" else both[::-1]:
        if gain is not None:
            return min(10 ** (max(-60, min(gain, 24)) / 20), 1 / peak if peak and peak > 0 else 1)
    return 1


@lru_cache(1000)
def _check(path: Path, changed: int) -> None:
    with closing(blocks_of(path, 8000, skip_damage=True)) as blocks:
        next(blocks)


class Stream:
    def __init__(self, songs: list[Song], levelling: Levelling = "off") -> None:
        for song in songs:
            try:
                _check(song.path, song.path.stat().st_mtime_ns)
            except OSError as error:
                raise RefusedError(f"{song.title} cannot be read: {error.strerror}.") from None
            except av.FFmpegError, ValueError, StopIteration:
                raise RefusedError(
                    f"{song.title} cannot be played: FFmpeg cannot decode this {song.format} file."
                ) from None
        self.rate = max(8000, songs[0].rate) if songs[0].rate <= HIGHEST_RATE else DSD_RATE
        self.parts = [(song.path, round(song.start * self.rate), gain_of(song, levelling)) for song in songs]
        is_deep = any(song.is_hi_res or (song.depth or 0) > 16 or gain_of(song, levelling) != 1 for song in songs)
        self.width = 3 if is_deep else 2  # bytes to a sample
        self.edges = [0, *accumulate(round(song.seconds * self.rate) for song in songs)]
        self.size = HEADER + self.edges[-1] * 2 * self.width
        if self.size > MOST_BYTES:
            raise RefusedError("That is too long to convert: it would take more than 4 GB.")
        self.at, self.held, self.pieces = 0, bytearray(), self._from(0)
        self.lock = threading.Lock()

    def read_at(self, at: int, count: int) -> bytes:
        with self.lock:
            if at != self.at:
                self.at, self.held, self.pieces = at, bytearray(), self._from(at)
            while len(self.held) < count and (piece := next(self.pieces, None)) is not None:
                self.held += piece
            data, self.held = bytes(self.held[:count]), self.held[count:]
            self.at += len(data)
            return data

    def read(self, count: int = 2**20) -> bytes:
        return self.read_at(self.at, count)

    def close(self) -> None:
        """A listener may hang up while a thread reads. Then the file closes when that lets go of it."""
        if self.lock.acquire(blocking=False):
            self.pieces.close()
            self.lock.release()

    def _from(self, at: int) -> Generator[bytes]:
        step = 2 * self.width
        shape = struct.pack("<IHHIIHH", 16, 1, 2, self.rate, self.rate * step, step, 8 * self.width)
        sizes = struct.pack("<I", self.size - 8), struct.pack("<I", self.size - HEADER)
        yield (b"RIFF" + sizes[0] + b"WAVEfmt " + shape + b"data" + sizes[1])[at:]
        frame, skipped = divmod(max(0, at - HEADER), step)
        for index in range(bisect_right(self.edges, frame) - 1, len(self.parts)):
            for piece in self._song(index, max(0, frame - self.edges[index])):
                yield piece[skipped:]
                skipped = 0

    def _song(self, index: int, first: int) -> Generator[bytes]:
        """Exactly as long as the scan found it, whatever the decoder gives."""
        (path, start, gain), left = self.parts[index], self.edges[index + 1] - self.edges[index] - first
        full = 2 ** (8 * self.width - 1)
        blocks = blocks_of(path, self.rate, start + first, skip_damage=True)
        with suppress(av.FFmpegError, ValueError), closing(blocks):
            while left and (block := next(blocks, None)) is not None:
                samples = np.rint(block[:left] * (gain * full)).clip(-full, full - 1).astype("<i4")
                left -= len(samples)
                yield samples.view(np.uint8).reshape(-1, 4)[:, : self.width].tobytes()
        for done in range(0, left, self.rate):
            yield bytes(min(self.rate, left - done) * 2 * self.width)
