"""Every way that a song leaves ATRI, picked by the file's ending. Needs no database."""

from collections.abc import Sequence
from pathlib import Path

from apps.core.errors import RefusedError
from apps.core.files import replacing
from apps.core.tooling import Json
from apps.music import formats
from apps.music.song import Song
from apps.playback.handoff import write_handoff
from apps.playback.options import Options
from apps.playback.renders import render_to
from apps.projects.mending import describe_sounds
from audio_host.encoding import ENDINGS
from audio_host.offline import Progress, unwatched
from audio_host.renderer import Renderer


def write(
    path: Path,
    song: Song,
    renderer: Renderer,
    options: Options,
    progress: Progress = unwatched,
    history: Sequence[Json] = (),
) -> list[str]:
    """Returns a report. Stems are written beside `path`, and a .zip is the hand-off package."""
    if (ending := path.suffix.lower()) in ENDINGS:
        return render_to(path, song, renderer, options, progress)
    if ending not in (*formats.WRITERS, ".zip"):
        raise RefusedError(
            f"{path.name}: the ending picks the format. Use one of {', '.join([*ENDINGS, *formats.WRITERS])}, .zip."
        )
    describe_sounds(song)
    with replacing(path) as place, place.open("wb") as file:
        if ending == ".zip":
            report = write_handoff(file, song, renderer, options, progress, history)
        else:
            report = formats.WRITERS[ending](file, song)
            if options.start or options.end or options.stems or options.lufs:
                report.append("It holds the whole song. A range, stems and loudness are only for audio.")
    return [*report, f"Wrote {path.name}."]
