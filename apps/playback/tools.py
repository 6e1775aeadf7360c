from typing import Annotated, Literal

from pydantic import Field

from apps.accounts import quotas
from apps.core import live
from apps.core.errors import RefusedError
from apps.core.registry import GROUPS, tool
from apps.core.tooling import Call
from apps.music.song import Song
from apps.playback import plugin_tools  # noqa: F401
from apps.playback.options import Options
from apps.playback.reports import in_words
from apps.projects import exports
from apps.projects.tools.session import Place, current, read
from apps.workspace import paths

Bars = Annotated[
    list[Annotated[int, Field(ge=1, le=9999)]], Field(min_length=2, max_length=2, description="First and last")
]


@tool()
def listen(call: Call, bars: Bars | None = None) -> str:
    """Render the song and measure it: loudness, peaks and dynamics by track and section, spectrum, width, masking, key,
    chords, clashes, ranges, and what moved since your last listen. It is advice. Listen after writing and after mixing."""
    from apps.playback import listening  # numba is slow to import

    song = read(call, whole=True)
    with quotas.rendering(call.user):
        return in_words(listening.listen(current(call), call.user, song, *_span(song, bars), call.check))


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


GROUPS["export"] = "stems, ranges, loudness targets, the hand-off package"


@tool("projects", group="export")
def export(
    call: Call,
    path: Annotated[
        str, Field(description="The ending picks the format. .zip is a package of mix, stems, MIDI and DAWproject")
    ],
    bars: Bars | None = None,
    stems: bool = False,
    lufs: float | None = None,
    bits: Literal[16, 24, 32] = 24,
    rate: int = 48_000,
    artist: str = "",
    album: str = "",
) -> str:
    """Write the song to a file. Stems go beside it. lufs sets the loudness, with peaks held at -1 dBTP. Tails ring on."""
    from apps.playback import deliveries  # numba is slow to import

    if call.state.get("candidate"):
        raise RefusedError('export acts on the song itself. Call candidate with "finish" first.')
    start, end = _span(read(call), bars)
    options = Options(start=start, end=end, stems=stems, lufs=lufs, bits=bits, rate=rate, artist=artist, album=album)
    with paths.exporting(call, path) as place:
        return "\n".join(deliveries.export(current(call), call.user, place, options, call.check))


def _span(song: Song, bars: list[int] | None) -> tuple[int, int | None]:
    return (song.meter.bar(bars[0]).start, song.meter.bar(bars[1]).end) if bars else (0, None)


exports.WRITER.append(export)
