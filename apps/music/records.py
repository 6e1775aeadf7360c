"""The parts of a song other than its notes and events."""

import math
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from apps.music.time import MAX_TICK, QUARTER, Length, Meter, Offset, Tempo, Tick, Value

MASTER, REVERB = 0, -1
FACTORY_BANK = "916aaca6b0eb9f9083eb42399614acb2ff4ec72ce28dffff1814592a9696b479"  # SHA-256
MAX_TRACKS = 512
MAX_REPEATS = 1024
COLORS = ("#e8825a", "#e2b84f", "#8cc265", "#4fc1a6", "#56a8e8", "#8f8df0", "#c77fe0", "#e873a0")


def _storable(text: str) -> str:
    if "\0" in text or text != text.encode(errors="ignore").decode():
        raise ValueError("holds characters that are not text")
    return text


Name = Annotated[str, Field(max_length=200), AfterValidator(_storable)]
Prose = Annotated[str, Field(max_length=8000), AfterValidator(_storable)]
Color = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Id = Annotated[int, Field(gt=-(2**31), lt=2**31)]
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Gain = Annotated[float, Field(ge=-96, le=24, description="dB; -96 is silence")]
Pan = Annotated[float, Field(ge=-1, le=1, description="-1 is left, 1 is right")]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Record(Value):
    table: ClassVar[str]
    id: Id

    def changed(self, **fields: Any) -> Self:
        return self.model_validate({**vars(self), **fields})


class Marker(Value):
    tick: Tick
    text: Name


class Head(Record):
    """What belongs to the whole song. Each list is in time order, with at most one point on a tick."""

    table = "head"
    id: Id = 0
    title: Name = "Untitled"
    brief: Prose = ""
    factory_bank: Hash = FACTORY_BANK
    tempos: tuple[Tempo, ...] = (Tempo(),)
    meters: tuple[Meter, ...] = (Meter(),)
    keys: tuple[Marker, ...] = ()
    sections: tuple[Marker, ...] = ()
    chords: tuple[Marker, ...] = ()
    lyrics: tuple[Marker, ...] = ()


class Asset(Value):
    """A file that the song refers to by its content."""

    hash: Hash
    name: Name


class Sampler(Value):
    kind: Literal["sampler"] = "sampler"
    bank: Annotated[int, Field(ge=0, le=128, description="128 holds the drum kits")] = 0
    program: Annotated[int, Field(ge=0, le=127)] = 0
    soundfont: Asset | None = Field(default=None, description="Null is the factory bank")


class Synth(Value):
    kind: Literal["synth"] = "synth"
    preset: Name
    params: dict[Name, float] = Field(default={}, description="Values that differ from the preset's")


class Plugin(Value):
    """Someone else's instrument or effect. Its parameters run from 0 to 1, and are named "@Cutoff" or, by index, "@#2"."""

    format: Literal["vst3", "au", "vst2", "clap", "other"]
    name: Name
    vendor: Name = ""
    version: Name = ""
    id: Name = ""
    state: Asset | None = None


class Hosted(Value):
    kind: Literal["plugin"] = "plugin"
    plugin: Plugin
    params: dict[Name, float] = Field(default={}, description="Values that are set on top of its state")


Instrument = Annotated[Sampler | Synth | Hosted, Field(discriminator="kind")]


class Send(Value):
    gain: Gain = -12
    pre_fader: bool = False


class Audio(Value):
    file: Asset
    seconds: Seconds = Field(description="The length of the file")
    offset: Seconds = Field(default=0, description="Where in the file the clip starts")
    gain: Gain = 0
    fade_in: Seconds = 0
    fade_out: Seconds = 0


class Track(Record):
    """A mixer strip. Tracks count up from 1, buses count down from -1, and 0 is the master."""

    table = "tracks"
    kind: Literal["instrument", "audio", "bus", "master"] = "instrument"
    name: Name
    color: Color = "#8a93a3"
    order: float = 0
    instrument: Instrument | None = None
    gain: Gain = 0
    pan: Pan = 0
    mute: bool = False
    solo: bool = False
    locked: bool = Field(default=False, description="Agents may not change a locked track")
    output: Id = MASTER
    sends: dict[Id, Send] = {}
    frozen: Audio | None = Field(default=None, description="Plays in place of its clips, instrument and effects")

    @property
    def is_drums(self) -> bool:
        return isinstance(self.instrument, Sampler) and self.instrument.bank == 128

    def __str__(self) -> str:
        return f'track {self.id} "{self.name}"'


class Part(Record):
    """A record that lives on a track."""

    track_id: Id


class Loop(Value):
    local_start: Offset
    length: Annotated[int, Field(ge=QUARTER // 4, le=MAX_TICK)]


class Clip(Part):
    """A window on some notes, or on a sound file. `offset` is the local time at its left edge."""

    table = "clips"
    name: Name = ""
    start: Tick
    length: Length
    offset: Offset = 0
    loop: Loop | None = None
    mute: bool = False
    audio: Audio | None = None

    @property
    def end(self) -> int:
        return self.start + self.length

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.end > MAX_TICK:
            raise ValueError(f"a song ends within {MAX_TICK // QUARTER:,} quarter notes")
        if self.loop and self.length > self.loop.length * MAX_REPEATS:
            raise ValueError(f"a clip repeats its loop at most {MAX_REPEATS} times")
        return self


class Device(Part):
    """An effect in a track's insert chain."""

    table = "devices"
    effect: Name
    order: float = 0
    params: dict[Name, float] = Field(default={}, description="Values that differ from the defaults")
    bypass: bool = False
    sidechain: Id | None = Field(default=None, description="The track that it listens to")
    plugin: Plugin | None = Field(default=None, description='For the effect "plugin"')


class Point(Value):
    tick: Tick
    value: float
    curve: Annotated[float, Field(ge=-1, le=1, description="Bows the line to the next point")] = 0
    hold: bool = Field(default=False, description="Stay level until the next point")


class Automation(Part):
    """`param` is a parameter of the device; without one: `gain`, `pan`, `send:<bus>` or a synth parameter."""

    table = "automation"
    device_id: Id | None = None
    param: Name
    points: tuple[Point, ...] = ()

    @property
    def is_of_synth(self) -> bool:
        return self.device_id is None and self.param not in ("gain", "pan") and not self.param.startswith("send:")


TABLES: dict[str, type[Record]] = {kind.table: kind for kind in (Head, Track, Clip, Device, Automation)}
PARTS: tuple[type[Part], ...] = (Clip, Device, Automation)


def order_at(others: list[float], position: int) -> float:
    """An order that puts an item at this position, from 1, among others."""
    edges = [others[0] - 2, *others, others[-1] + 2] if others else [0, 2]
    place = min(position, len(edges) - 1)
    return (edges[place - 1] + edges[place]) / 2


def files_of(record: Record) -> list[Asset]:
    """The files that a record needs."""
    sound = record.instrument if isinstance(record, Track) else record
    holders = (getattr(record, "audio", None), getattr(record, "frozen", None), getattr(sound, "plugin", None), sound)
    found = (getattr(holder, name, None) for holder in holders for name in ("file", "state", "soundfont"))
    return [file for file in found if file]


def decibels(amplitude: float) -> float:
    """As a gain."""
    return round(min(max(20 * math.log10(max(amplitude, 1e-9)), -96), 24), 4)


def amplitude(gain: float) -> float:
    return 10 ** (gain / 20) if gain > -96 else 0
