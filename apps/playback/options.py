from typing import Annotated, Literal

from pydantic import Field

from apps.music.records import Name
from apps.music.time import Tick, Value


class Options(Value):
    rate: Annotated[int, Field(ge=8000, le=192_000)] = 48_000
    bits: Literal[16, 24, 32] = Field(default=24, description="Of WAV and FLAC. 32 is float; the others are dithered")
    stems: bool = False
    start: Tick = 0
    end: Tick | None = Field(default=None, description="What sounds there rings on")
    lufs: Annotated[float, Field(ge=-40, le=-5)] | None = Field(default=None, description="Peaks are held at -1 dBTP")
    artist: Name = ""
    album: Name = ""
    dry: bool = Field(default=False, description="No effects, no cache, float samples")
    threads: Annotated[int, Field(ge=1, le=256)] | None = None
