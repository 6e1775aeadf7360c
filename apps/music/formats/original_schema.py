"""The original ATRI's project, with its defaults and the other names that its fields go by."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from apps.music.time import MAX_TICK, QUARTER

Beat = Annotated[
    float,
    Field(le=MAX_TICK // QUARTER),
    BeforeValidator(lambda beat: max(beat, 0) if isinstance(beat, int | float) else beat),
]
Word = Annotated[str, BeforeValidator(lambda text: str(text).strip().lower().replace("-", "_").replace(" ", "_"))]
Label = Annotated[
    str, BeforeValidator(lambda text: str(text).replace("\0", "").encode(errors="replace").decode().strip()[:200])
]


def either(default: Any, *names: str) -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


class Loose(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data


class Note(Loose):
    pitch: float = 60
    start: Beat = 0
    duration: Beat = 0.25
    velocity: float = 96


class Event(Loose):
    type: Word = either("control_change", "event_type", "type", "kind", "message")
    start: Beat = either(0, "start", "beat")
    channel: int = 0
    curve: float = either(0, "curve_amount", "curveAmount")
    controller: int = either(0, "controller", "cc")
    value: float = either(0, "program", "pressure", "value")
    pitch: int = 60
    velocity: int = 96


class Clip(Loose):
    type: Word = "midi"
    name: Label = ""
    start: Beat = 0
    duration: Beat = 4
    notes: list[Note] = []
    events: list[Event] = []
    path: str = ""
    offset: float = either(0, "source_offset", "offset")
    gain: float = 1


class Slot(Loose):
    id: str = ""
    type: Word = either("builtin", "type", "format")
    name: Label = "Plugin"
    vendor: Label = ""
    version: Label = ""
    state_b64: str = ""


class Send(Loose):
    bus: int = either(0, "target_bus_id", "target_track_id")
    level: float = 1
    enabled: bool = True


class Target(Loose):
    kind: Word = either("track_volume", "kind", "type")
    track_id: int = 1
    slot_id: str = "instrument"
    param_index: int = 0


class Point(Loose):
    beat: Beat = either(0, "beat", "start")
    value: float = 0
    curve: Word = "linear"
    amount: float = either(0, "curve_amount", "curveAmount")


class Lane(Loose):
    value_min: float | None = None
    value_max: float | None = None
    points: list[Point] = []


class Strip(Loose):
    name: Label = ""
    color: str = ""
    volume: float = 1
    pan: float = 0
    mute: bool = False
    solo: bool = False
    plugin_slots: list[Slot] = []


class Track(Strip):
    id: int = 1
    type: Word = either("", "type", "track_type")
    channel_type: Word = ""
    volume: float = 0.8
    instrument: Label = ""
    output_bus_id: int | None = None
    sends: list[Send] = []
    clips: list[Clip] | None = None
    notes: list[Note] = []
    midi_events: list[Event] = []
    target: Target = Target()
    automation: Lane = Lane()

    @property
    def kind(self) -> str:
        if self.type in ("instrument", "audio", "bus", "automation"):
            return self.type
        is_audio = self.instrument.lower() == "audio track" or (
            self.clips and all(c.type == "audio" for c in self.clips)
        )
        return "audio" if is_audio else "instrument"


class MeterEvent(Loose):
    beat: Beat = either(0, "beat", "start")
    numerator: int = 4
    denominator: int = 4


class Harmony(Loose):
    beat: Beat = either(0, "beat", "start")
    text: Label = either("", "text", "label", "name", "chord")


class Project(Loose):
    title: Label = "ATRI Session"
    tempo: float = 120
    time_signature: tuple[int, int] = (4, 4)
    meter_events: list[MeterEvent] = []
    harmony_events: list[Harmony] = []
    master_bus: Strip = Strip()
    tracks: list[Track]
