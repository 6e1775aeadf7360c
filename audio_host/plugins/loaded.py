"""One plugin, loaded through pedalboard. Only a plugin's own process imports this."""

import re
import struct
from collections import Counter
from typing import Any

import numpy as np
import pedalboard
from pedalboard import _pedalboard

from audio_host.plugins.packets import FRAMES, MOST_PARAMS

# pedalboard would try a thousand values of every parameter, to guess its type.
_pedalboard.PARAMETER_NAME_REGEXES_TO_IGNORE.add(re.compile(""))
MARKS, MOST_CHOICES = 41, 32


def _kind(path: str) -> Any:
    return getattr(pedalboard, "AudioUnitPlugin" if path.endswith(".component") else "VST3Plugin")


def describe(path: str) -> list[dict[str, Any]]:
    return [Loaded(path, name).facts() | {"path": path} for name in _kind(path).get_plugin_names_for_file(path)]


class Loaded:
    def __init__(self, path: str, name: str) -> None:
        self.path, self.plugin = path, _kind(path)(path, plugin_name=name)
        self.twin: Loaded | None = None
        self.format = "au" if path.endswith(".component") else "vst3"
        self.is_instrument = self.plugin.is_instrument
        usable = (p for p in self.plugin._parameters if p.is_automatable and not re.match(r"MIDI (CC|Ch)", p.name))
        self.params = list(usable)[:MOST_PARAMS]

    def facts(self) -> dict[str, Any]:
        plugin, counts = self.plugin, Counter(param.name for param in self.params)
        params = [
            {
                "name": f"@{param.name[:80]}" if param.name and counts[param.name] == 1 else f"@#{index}",
                "label": param.name,
                "unit": param.label.strip(),
                "default": param.raw_value,
                "is_stepped": (is_stepped := 1 < param.num_steps <= MOST_CHOICES),
                "marks": [
                    param.get_text_for_raw_value(value)
                    for value in np.linspace(0, 1, param.num_steps if is_stepped else MARKS).tolist()
                ],
            }
            for index, param in enumerate(self.params)
        ]
        names = {"name": plugin.name, "vendor": plugin.manufacturer_name, "version": plugin.version}
        own = {"format": self.format, "id": self.state()[8:40].decode() if self.format == "vst3" else ""}
        return names | own | {"is_instrument": self.is_instrument, "params": params}

    def state(self) -> bytes:
        """A .vstpreset, which other DAWs read too."""
        return self.plugin.preset_data if self.format == "vst3" else self.plugin.raw_state

    def restore(self, state: bytes) -> None:
        if self.format != "vst3":
            self.plugin.raw_state = state
        elif state.startswith(b"VST3"):
            self.plugin.preset_data = state
        else:  # the component's own chunk
            index = b"List" + struct.pack("<i4sqq", 1, b"Comp", 48, len(state))
            self.plugin.preset_data = self.state()[:40] + struct.pack("<q", 48 + len(state)) + state + index

    def start(self, rate: int) -> None:
        """A mono instrument sounds on both sides, and a mono effect gets a twin for the right."""
        self.rate, self.channels, silence = rate, 2, np.zeros((2, FRAMES), np.float32)
        try:
            self.process(silence, [])
        except ValueError:
            self.channels = 1
            if not self.is_instrument:
                self.twin = Loaded(self.path, self.plugin.name)
                self.twin.rate, self.twin.channels = rate, 1
                self.twin.restore(self.state())
            self.process(silence, [])

    def set(self, index: int, value: float) -> None:
        for each in filter(None, (self, self.twin)):
            each.params[index].raw_value = value

    def process(self, audio: np.ndarray, midi: list[tuple[int, bytes]]) -> bytes:
        if self.twin:
            return self._run(audio[:1], midi) + self.twin._run(audio[1:], midi)
        return self._run(audio, midi) * (2 // self.channels)

    def _run(self, audio: np.ndarray, midi: list[tuple[int, bytes]]) -> bytes:
        if self.is_instrument:
            timed = [(data, (frame + 0.5) / self.rate) for frame, data in midi]  # pedalboard truncates times
            made = self.plugin.process(timed, (FRAMES + 0.5) / self.rate, self.rate, self.channels, FRAMES, False)
        else:
            made = self.plugin.process(audio, self.rate, FRAMES, False)
        if made.shape[1] < FRAMES:  # pedalboard holds back a plugin's first, late samples
            made = np.pad(made, ((0, 0), (FRAMES - made.shape[1], 0)))
        return made.tobytes()
