"""What a listener may ask of its playback."""

from typing import Annotated, Literal

from pydantic import Field

from audio_host.sheet import Data

Count = Annotated[int, Field(ge=0, lt=2**31)]
Tick = Annotated[float, Field(ge=0, lt=2**31)]
MAX_WINDOW = 2**16
Frames = Annotated[int, Field(ge=1, le=MAX_WINDOW)]


class Start(Data):
    """Begin a new epoch at a place, playing or stopped. The listener drops audio of earlier epochs."""

    type: Literal["start"]
    epoch: Count
    tick: Tick
    playing: bool
    credit: Frames
    count: Annotated[int, Field(ge=0, le=128, description="Clicks before it plays")] = 0
    pulse: Annotated[float, Field(ge=0.01, le=30, description="Seconds between them")] = 0.5
    take: Annotated[str, Field(max_length=500, description="The ticket of a take to record the card's input to")] = ""


class Credit(Data):
    """The listener has room for more sound."""

    type: Literal["credit"]
    epoch: Count
    frames: Frames


class Loop(Data):
    type: Literal["loop"]
    range: tuple[Count, Count] | None


class Note(Data):
    """A live note: for some seconds or, without them, until the same with velocity 0."""

    type: Literal["note"]
    track: int
    key: Annotated[int, Field(ge=0, le=127)]
    velocity: Annotated[int, Field(ge=0, le=127)]
    seconds: Annotated[float, Field(gt=0, le=60)] | None = None


class Metronome(Data):
    type: Literal["metronome"]
    on: bool


class Audition(Data):
    """Hear a candidate in place of the song, or with no id the song again."""

    type: Literal["candidate"]
    id: Count | None


class Control(Data):
    type: Literal["control"]
    track: int
    lane: Annotated[int, Field(ge=0, lt=384)]
    value: Annotated[int, Field(ge=-8192, lt=8192)]


class Arm(Data):
    """The track that the host's MIDI input plays."""

    type: Literal["arm"]
    track: int | None


class Output(Data):
    """The host that plays, or any that is shared. On its `card`, or else in the browser."""

    type: Literal["output"]
    host: Count | None
    card: bool = False


class OnPlugin(Data):
    """Device 0 is the track's instrument."""

    type: Literal["plugin"]
    action: Literal["reload", "edit"]
    track: int
    device: Count


Command = Annotated[
    Audition | Metronome | Start | Credit | Loop | Note | Control | Arm | Output | OnPlugin, Field(discriminator="type")
]
