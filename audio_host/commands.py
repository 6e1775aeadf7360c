"""What a listener may ask of its playback."""

from typing import Annotated, Literal

from pydantic import Field

from audio_host.sheet import Data

Count = Annotated[int, Field(ge=0, lt=2**31)]
Tick = Annotated[float, Field(ge=0, lt=2**31)]
MAX_WINDOW = 128


class Start(Data):
    """Begin a new epoch at a place, playing or stopped. The listener drops audio of earlier epochs."""

    type: Literal["start"]
    epoch: Count
    tick: Tick
    playing: bool
    credit: Annotated[int, Field(ge=1, le=MAX_WINDOW)]


class Credit(Data):
    """The listener has room for more blocks."""

    type: Literal["credit"]
    epoch: Count
    blocks: Annotated[int, Field(ge=1, le=MAX_WINDOW)]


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


Command = Annotated[Audition | Metronome | Start | Credit | Loop | Note, Field(discriminator="type")]
