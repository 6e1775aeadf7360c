from typing import Annotated, Literal

from pydantic import Field

from audio_host.sheet import Data

Label = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]


class Settings(Data):
    """How a host uses its sound card. An empty output is the system's own; an empty input or MIDI port is none."""

    output: Label = ""
    input: Label = ""
    midi: Label = ""
    rate: Literal[44_100, 48_000, 88_200, 96_000, 176_400, 192_000] = 48_000
    buffer: Literal[32, 64, 128, 256, 512, 1024, 2048] = 256
    format: Literal["f32", "i16", "i24"] = "f32"
    late_ms: Annotated[float, Field(ge=-500, le=500, description="Input delay beyond what the driver states")] = 0
