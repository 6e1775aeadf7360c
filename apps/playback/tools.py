from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from apps.core import live
from apps.core.errors import RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.tooling import Call
from apps.music.song import Song
from apps.playback.reports import in_words
from apps.projects import assets, exports
from apps.projects.models import Project
from apps.projects.tools.session import Place, current, read

Bar = Annotated[int, Field(ge=1, le=999_999)]


@tool()
def listen(
    call: Call,
    bars: Annotated[list[Bar], Field(min_length=2, max_length=2, description="First and last")] | None = None,
) -> str:
    """Render the song and measure it: loudness, peaks and dynamics by track and section, spectrum, width, masking, key,
    chords, clashes, ranges, and what moved since your last listen. It is advice. Listen after writing and after mixing."""
    from apps.playback import listening  # numba is slow to import

    song = read(call, whole=True)
    start, end = (song.meter.bar(bars[0]).start, song.meter.bar(bars[1]).end) if bars else (0, None)
    return in_words(listening.listen(current(call), call.user, song, start, end, call.check))


GROUPS["transport"] = "play, stop, loop"


@tool("playback", group="transport")
def transport(
    call: Call, action: Literal["play", "stop", "loop", "seek"], start: Place | None = None, end: Place | None = None
) -> str:
    """Work the transport in the user's open Studio. Places are "9" or "9:2.5". loop plays from start until end, over and over."""
    meter = read(call).meter
    first, last = (None if place is None else meter.parse(place) for place in (start, end))
    if (action == "seek" and first is None) or (action == "loop" and (first is None or last is None or last <= first)):
        raise RefusedError("seek needs a start, and loop needs a start and a later end.")
    command = {"type": "transport", "action": action, "start": first, "end": last}
    if not live.ask(current(call), {"type": "question", "user": call.user.id, "command": command}):
        raise RefusedError("The user does not have this song open in the Studio.")
    return "Done."


def write_audio(path: Path, song: Song, project: Project) -> list[str]:
    from apps.playback.renders import Options, render_to  # numba is slow to import
    from audio_host.library import Library

    return render_to(path, song, Library(assets.pieces), Options())[:-1]


exports.WRITERS[".wav"] = write_audio
