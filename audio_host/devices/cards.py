"""Sound cards, through PortAudio."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from audio_host.devices.ring import Ring, callback
from audio_host.devices.settings import Settings
from audio_host.errors import SoundError
from audio_host.memory import address

FORMATS = {"f32": ("float32", 4), "i16": ("int16", 2), "i24": ("int24", 3)}
_lock = threading.RLock()
_open: set[Card] = set()


@contextmanager
def _portaudio() -> Iterator[Any]:
    """It runs only while it is needed: it lists devices only as it starts, and aborts if JACK has stopped meanwhile."""
    with _lock:
        try:
            import sounddevice
        except OSError:
            raise SoundError("This host has no PortAudio. Install it (on Debian: apt install libportaudio2).") from None
        if not sounddevice._initialized:
            sounddevice._initialize()
        try:
            yield sounddevice
        finally:
            if not _open:
                sounddevice._terminate()


def devices() -> dict[str, dict[str, int]]:
    """The outputs and the inputs: each one's index, by name."""
    with _portaudio() as audio:
        found = {
            f"{each['name']} ({audio.query_hostapis(each['hostapi'])['name']})": each for each in audio.query_devices()
        }
    return {
        kind: {name: each["index"] for name, each in found.items() if each[f"max_{kind}_channels"]}
        for kind in ("output", "input")
    }


class Card:
    """Plays a ring, and fills it with what it hears. `latencies` are in frames, for the input and the output."""

    def __init__(self, settings: Settings, ring: Ring) -> None:
        known = devices()
        with _portaudio() as audio:
            for kind in known:
                if (name := getattr(settings, kind)) and name not in known[kind]:
                    raise SoundError(f"{name} is not there. Plug it in, or choose another {kind} in Settings.")
            if not known["output"]:
                raise SoundError("This host has no sound card.")
            try:
                self.stream = self._open(audio, settings, ring, *(known[k].get(getattr(settings, k)) for k in known))
            except audio.PortAudioError as error:
                raise SoundError(f"The sound card cannot be opened with these settings: {error.args[0]}.") from None
            _open.add(self)
        seconds = self.stream.latency if settings.input else (0, self.stream.latency)
        self.ring, self.latencies = ring, [round(each * settings.rate) for each in seconds]

    @staticmethod
    def _open(audio: Any, settings: Settings, ring: Ring, output: int | None, input: int | None) -> Any:
        pace, (dtype, ring.pace["width"]) = ring.pace, FORMATS[settings.format]
        pace["outputs"] = outputs = min(2, audio.query_devices(output, "output")["max_output_channels"])
        sides: dict[str, Any] = {"kind": "output", "device": output, "channels": outputs, "dtype": dtype}
        if input is not None:
            pace["inputs"] = inputs = min(2, audio.query_devices(input)["max_input_channels"])
            sides = {
                "kind": "duplex",
                "device": (input, output),
                "channels": (inputs, outputs),
                "dtype": ("float32", dtype),
            }
        hooks = {"callback": callback().address, "userdata": audio._ffi.cast("void *", address(ring.paces))}
        timing = {"samplerate": settings.rate, "blocksize": settings.buffer, "latency": "low"}
        stream = audio._StreamBase(**sides, **hooks, **timing)
        stream.start()
        return stream

    def close(self) -> None:
        with _portaudio():
            self.stream.abort()
            self.stream.close()
            _open.discard(self)
