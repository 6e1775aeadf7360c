"""Sound files of any common format, as stereo float frames at the engine's rate."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

import av
import numpy as np

from audio_host.errors import SoundError
from audio_host.memory import Array
from audio_host.sheet import MAX_SECONDS

LOUDEST = 1000  # float files may go over 1, but not this far
# Only formats that are one file: a playlist could make the decoder open other files or addresses.
OPTIONS = {"format_whitelist": "wav,w64,aiff,caf,flac,mp3,ogg,mov,aac,matroska,asf,wv,ape,au,mpc,mpc8,dsf"}
LEAD_IN = 0.5  # seconds that lossy decoders need to settle after a seek


def decode(path: Path, name: str, rate: int) -> Iterator[Array]:
    """All of a file that a song may hold, or an error that names it."""
    count = 0
    try:
        for block in blocks_of(path, rate):
            if (count := count + len(block)) > MAX_SECONDS * rate:
                raise SoundError(f"{name} is longer than {MAX_SECONDS // 60} minutes.")
            yield block
    except (av.FFmpegError, ValueError) as error:
        if isinstance(error, SoundError):
            raise
        raise SoundError(f"{name} is damaged, or is not a sound file.") from None
    if not count:
        raise SoundError(f"{name} holds no sound that can be decoded.")


def blocks_of(path: Path, rate: int, start: int = 0, skip_damage: bool = False) -> Generator[Array]:
    """Blocks of [frame, side] from frame `start` on. Mono goes to both sides at its own level."""
    with av.open(f"file:{path}", "r", options=OPTIONS) as container:
        if not container.streams.audio or not (stream := container.streams.audio[0]).cctx:
            return
        origin = float((stream.start_time or 0) * (base := stream.time_base or 1))
        at: int | None = 0
        if start > LEAD_IN * rate:
            with suppress(av.FFmpegError):  # then it is decoded from its start
                container.seek(int((origin + start / rate - LEAD_IN) / base), stream=stream)
                at = None
        sides = 1 if stream.cctx.channels == 1 else 2
        resampler = av.AudioResampler("flt", "mono" if sides == 1 else "stereo", rate, frame_size=16384)
        for frame in chain(_frames(container, stream, skip_damage), [None]):  # None empties the resampler
            if at is None:
                at = round((frame.time - origin) * rate) if frame and frame.time is not None else start
            for block in resampler.resample(frame):
                if (at := at + block.samples) > start:
                    frames = np.nan_to_num(block.to_ndarray().reshape(-1, sides)[start - at :])
                    yield frames.clip(-LOUDEST, LOUDEST).repeat(2 // sides, 1)


def _frames(
    container: av.container.InputContainer, stream: av.AudioStream, skip_damage: bool
) -> Iterator[av.AudioFrame]:
    for packet in container.demux(stream):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if not skip_damage:
                raise


def describe(file: IO[bytes], name: str) -> tuple[float, int, int]:
    """Its seconds, channels and rate."""
    try:
        with av.open(file, "r", options=OPTIONS) as container:
            stream = container.streams.audio[0]
            return (container.duration or 0) / av.time_base, stream.cctx.channels, stream.cctx.rate
    except av.FFmpegError, ValueError, IndexError, AttributeError:
        raise SoundError(f"{name} is damaged, or is not a sound file.") from None
