"""What the host is asked to play: plain data, with times in ticks, that can cross a socket."""

from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

NOTE = np.dtype(
    [("id", "<i4"), ("start", "<i4"), ("length", "<i4"), ("key", "u1"), ("velocity", "u1"), ("patch", "<u2")]
)  # patch is bank * 128 + program
CONTROL = np.dtype([("id", "<i4"), ("start", "<i4"), ("lane", "<i4"), ("value", "<i4")])
MAX_SECONDS = 3600  # of a sound file
METRONOME = 2**30
MASTER = 0  # the strip whose loudness is metered
BEND, PRESSURE, KEY_PRESSURE = 128, 129, 256  # lanes under 128 are MIDI controllers
STRONG_CLICK, WEAK_CLICK = (93, 127), (86, 96)  # key and velocity


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class File(Data):
    hash: str = Field(pattern="^[0-9a-f]{64}$")
    name: str


class Curve(Data):
    """Straight lines between points. Two points on one tick make a step."""

    ticks: list[float]
    values: list[float]


Params = dict[str, float | Curve]


class Plugin(Data):
    format: str
    name: str
    id: str = ""
    version: str = ""
    state: File | None = None

    @property
    def identity(self) -> tuple[str, str, str | None]:
        return self.format, self.name, self.state.hash if self.state else None


class Insert(Data):
    id: int
    effect: str
    params: Params = {}
    bypass: bool = False
    sidechain: int | None = None
    plugin: Plugin | None = None


class Send(Data):
    to: int
    gain: float | Curve = 0
    pre_fader: bool = False


class AudioClip(Data):
    file: File
    start: int
    end: int
    offset: float = 0  # seconds, as are the fades
    gain: float = 0
    fade_in: float = 0
    fade_out: float = 0


class Strip(Data):
    id: int
    notes: bytes = b""
    controls: bytes = b""
    patch: int = 0  # for live notes
    soundfont: File | None = None
    synth: Params | None = None  # or, with a plugin, its parameters
    plugin: Plugin | None = None
    clips: list[AudioClip] = []
    inserts: list[Insert] = []
    gain: float | Curve = 0
    pan: float | Curve = 0
    mute: bool = False
    solo: bool = False
    output: int | None = None  # None is the loudspeakers
    sends: list[Send] = []


class Clock(Data):
    """Time as straight lines between corners."""

    quarter: int
    ticks: list[float]
    seconds: list[float]


class Sheet(Data):
    clock: Clock
    strips: dict[int, Strip]

    def revised(self, revision: dict[str, Any]) -> Sheet:
        """With a new `clock`, if given, and the given `strips`, of which None removes one."""
        changed = {id: strip and Strip.model_validate(strip) for id, strip in revision["strips"]}
        return self.model_copy(
            update={
                "clock": Clock.model_validate(revision["clock"]) if revision.get("clock") else self.clock,
                "strips": {id: strip for id, strip in (self.strips | changed).items() if strip},
            }
        )
