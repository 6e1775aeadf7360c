from typing import Annotated, Any

from pydantic import Field

from apps.music.song import Song
from apps.music.time import Value

Pitch = Annotated[int, Field(ge=0, le=127)]
Velocity = Annotated[int, Field(ge=1, le=127)]


class Edit(Value):
    """One typed operation on a song. It raises MusicError rather than do part of its job."""

    def apply(self, song: Song) -> str | None:
        """Change the song, and say what was done where the caller cannot tell."""
        raise NotImplementedError

    def given(self, *leave_out: str) -> dict[str, Any]:
        """The fields that were set to something."""
        return {name: value for name, value in self if value is not None and name not in ("op", *leave_out)}
