"""Sound files of any common format, as stereo float frames at the engine's rate."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

import av
import numpy as np

from audio_host.errors import SoundError
from audio_host.memory import Array
from audio_host.sheet import MAX_SECONDS

LOUDEST = 1000  # float files may go over 1, but not this far
# Only formats that are one file: a playlist could make the decoder open other files or addresses.
FORMATS = "wav,w64,aiff,caf,flac,mp3,ogg,mov,aac,matroska,asf,wv,ape,au"


def decode(path: Path, name: str, rate: int) -> Iterator[Array]:
    """Blocks of [frame, side]. Mono goes to both sides at its own level."""
    count = 0
    try:
        with av.open(f"file:{path}", "r", options={"format_whitelist": FORMATS}, metadata_errors="ignore") as container:
            if not container.streams.audio or not container.streams.audio[0].codec_context:
                raise SoundError(f"{name} holds no sound that can be decoded.")
            sides = 1 if container.streams.audio[0].channels == 1 else 2
            resampler = av.AudioResampler("flt", "mono" if sides == 1 else "stereo", rate, frame_size=16384)
            for frame in _then_none(container.decode(audio=0)):
                for block in resampler.resample(frame):
                    if (count := count + block.samples) > MAX_SECONDS * rate:
                        raise SoundError(f"{name} is longer than {MAX_SECONDS // 60} minutes.")
                    frames = np.nan_to_num(block.to_ndarray().reshape(-1, sides)).clip(-LOUDEST, LOUDEST)
                    yield frames.repeat(2 // sides, 1)
    except (av.FFmpegError, ValueError) as error:
        if isinstance(error, SoundError):
            raise
        raise SoundError(f"{name} is damaged, or is not a sound file.") from None
    if not count:
        raise SoundError(f"{name} holds no sound.")


def _then_none(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame | None]:
    """None makes a resampler give up what it still holds."""
    yield from frames
    yield None


def describe(file: IO[bytes], name: str) -> tuple[float, int, int]:
    """Its seconds, channels and rate."""
    try:
        with av.open(file, "r", options={"format_whitelist": FORMATS}, metadata_errors="ignore") as container:
            stream = container.streams.audio[0]
            return (container.duration or 0) / av.time_base, stream.channels, stream.rate
    except (av.FFmpegError, ValueError, IndexError, AttributeError):
        raise SoundError(f"{name} is damaged, or is not a sound file.") from None
