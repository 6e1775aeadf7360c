"""Any stretch of a music file, as stereo frames."""

from collections.abc import Generator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np

from audio_host import soundfiles
from audio_host.memory import Array

OPTIONS = {"format_whitelist": f"{soundfiles.FORMATS},mpc,mpc8,dsf"}
LEAD_IN = 0.5  # seconds that lossy decoders need to settle after a seek


def decode(path: Path, rate: int, start: int = 0) -> Generator[Array, None, None]:
    """Blocks of [frame, side] from frame `start` on. Raises FFmpegError or ValueError if there is nothing to decode."""
    with av.open(f"file:{path}", "r", options=OPTIONS, metadata_errors="ignore") as container:
        if not container.streams.audio or not (stream := container.streams.audio[0]).codec_context:
            raise ValueError("It holds no sound.")
        origin = float((stream.start_time or 0) * (base := stream.time_base or 1))
        at: int | None = 0
        if start > LEAD_IN * rate:
            with suppress(av.FFmpegError):  # then it is decoded from its start
                container.seek(int((origin + start / rate - LEAD_IN) / base), stream=stream)
                at = None
        sides = 1 if stream.channels == 1 else 2
        resampler = av.AudioResampler("flt", "mono" if sides == 1 else "stereo", rate, frame_size=16384)
        for frame in chain(_frames(container, stream), [None]):
            if at is None:
                at = round((frame.time - origin) * rate) if frame and frame.time is not None else start
            for block in resampler.resample(frame):
                if (at := at + block.samples) > start:
                    yield np.nan_to_num(block.to_ndarray().reshape(-1, sides)[start - at :]).repeat(2 // sides, 1)


def _frames(container: av.container.InputContainer, stream: av.AudioStream) -> Generator[av.AudioFrame, None, None]:
    for packet in container.demux(stream):
        with suppress(av.InvalidDataError):  # one damaged packet does not end a song
            yield from packet.decode()
