"""Short sounds in memory, in mono."""

import io

import av
import numpy as np
import soundfile

from apps.core.errors import RefusedError

RATE, LONGEST_SECONDS = 16_000, 120
CONTAINERS = "wav,mp3,ogg,flac,amr,aac,mov,matroska"  # none of which can name another file or address


def decode(content: bytes, rate: int = RATE, seconds: float = LONGEST_SECONDS) -> np.ndarray:
    """Its first `seconds`."""
    resampler, pieces, count = av.AudioResampler("flt", "mono", rate), [np.empty(0, np.float32)], 0
    try:
        with av.open(io.BytesIO(content), "r", options={"format_whitelist": CONTAINERS}) as container:
            for frame in container.decode(audio=0):
                pieces += (each.to_ndarray()[0] for each in resampler.resample(frame))
                if (count := count + frame.samples) > seconds * frame.sample_rate:
                    break
            pieces += (each.to_ndarray()[0] for each in resampler.resample(None))
    except av.FFmpegError, IndexError, ValueError:
        raise RefusedError("That sound could not be read. Send WAV, MP3, Ogg, FLAC, AAC or AMR.") from None
    samples = np.nan_to_num(np.concatenate(pieces)[: int(seconds * rate)], posinf=0, neginf=0)
    return samples / np.abs(samples).max(initial=1)  # folding stereo down can add 3 dB


def as_wav(samples: np.ndarray, rate: int = RATE) -> bytes:
    soundfile.write(made := io.BytesIO(), samples, rate, "PCM_16", format="WAV")
    return made.getvalue()


def as_mp3(samples: np.ndarray, rate: int, kilobits: int) -> bytes:
    with av.open(made := io.BytesIO(), "w", "mp3") as container:
        stream = container.add_stream("mp3", rate, layout="mono", bit_rate=1000 * kilobits)
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return made.getvalue()
