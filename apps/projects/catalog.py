"""The instruments, effects and parameters that a song may name, as the audio host declares them."""

from functools import cache
from typing import TYPE_CHECKING

from apps.music import instruments
from apps.music.errors import MusicError
from apps.music.records import Device, Hosted, Instrument, Synth, Track
from apps.music.song import Song
from audio_host.params import Param
from audio_host.synth.params import PARAMS as SYNTH_PARAMS
from audio_host.synth.presets import FAMILIES, PRESETS

if TYPE_CHECKING:
    from audio_host.processor import Processor

GAIN, PAN = Param("gain", "dB", -96, 24, 0), Param("pan", "", -1, 1, 0)
SOUNDS: dict[str, Instrument] = {**instruments.SOUNDS, **{name: Synth(preset=name) for name in PRESETS}}


@cache
def effects() -> dict[str, Processor]:
    from audio_host.effects import EFFECTS  # numba is slow to import

    return EFFECTS


def effect(name: str) -> Processor:
    if name not in effects():
        raise MusicError(f'There is no effect "{name}". Use one of: {", ".join(effects())}.')
    return effects()[name]


def family_of(name: str) -> str:
    if name in FAMILIES:
        return f"Synth {FAMILIES[name]}"
    return (
        "Drums"
        if name in instruments.KITS.values()
        else list(instruments.FAMILIES)[instruments.PROGRAMS.index(name) // 8]
    )


class Open(dict[str, Param]):
    """Also has whatever parameter a plugin may have, as only its host knows them."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or str(name).startswith("@")

    def __missing__(self, name: str) -> Param:
        return Param(name, "", 0, 1, 0)


def params_of(song: Song, track_id: int, device_id: int | None) -> dict[str, Param]:
    """What can be set or automated on a device or, without one, on the track itself."""
    if device_id is not None:
        if (device := song.get(Device, device_id)).track_id != track_id:
            raise MusicError(f"Effect {device_id} is not on track {track_id}.")
        return Open() if device.plugin else {param.name: param for param in effect(device.effect).params}
    track = song.get(Track, track_id)
    own = (GAIN, PAN, *(SYNTH_PARAMS if isinstance(track.instrument, Synth) else ()))
    params = {param.name: param for param in own} | {f"send:{bus}": GAIN for bus in track.sends}
    return Open(params) if isinstance(track.instrument, Hosted) else params
