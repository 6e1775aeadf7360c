"""Rendering a song to files. Needs no database."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import soundfile

from apps.core.errors import RefusedError
from apps.core.files import file_name, replacing
from apps.music.song import Song
from apps.playback.sheets import remarks_on, sheet_of
from audio_host.library import Library
from audio_host.offline import MAX_TAIL, Job, render

MAX_HOURS = 6
LARGEST_WAV = 2**32 - 2**20


@dataclass(frozen=True)
class Options:
    rate: int = 48_000
    dry: bool = False  # no effects, no cache, float samples
    stems: bool = False
    threads: int | None = None


def render_to(
    path: Path, song: Song, library: Library, options: Options, progress: Callable[[float], None] | None = None
) -> list[str]:
    """Returns a line for each file that it wrote. `progress` may raise to cancel, which leaves no file."""
    if path.suffix.lower() != ".wav":
        raise RefusedError(f"{path.name}: audio is written as .wav.")
    if song.tempo.seconds_at(song.end) > MAX_HOURS * 3600:
        raise RefusedError(f"A render lasts at most {MAX_HOURS} hours.")
    stems = [
        track
        for track in song.tracks
        if options.stems and track.output == 0 and track.id != 0 and not (options.dry and track.id < 0)
    ]
    paths = [
        path,
        *(path.with_stem(f"{path.stem}-{number:02}-{file_name(track.name)}") for number, track in enumerate(stems, 1)),
    ]
    job = Job(
        sheet_of(song, options.dry),
        song.end,
        options.rate,
        [track.id for track in stems],
        options.threads,
        not options.dry,
    )
    frames = job.frames
    container = "WAV" if (frames + MAX_TAIL * job.rate) * 8 < LARGEST_WAV else "RF64"
    with ExitStack() as stack:
        places = [stack.enter_context(replacing(each)) for each in paths]
        subtype = "FLOAT" if options.dry else "PCM_24"
        files = [
            stack.enter_context(soundfile.SoundFile(place, "w", job.rate, 2, subtype, format=container))
            for place in places
        ]
        for signals in stack.enter_context(closing(render(job, library))):
            for file, signal in zip(files, signals, strict=True):
                file.write(signal)
            if progress:
                progress(min(1, files[0].frames / max(frames, 1)))
        seconds = files[0].frames / job.rate
    return [*remarks_on(song), *(f"Wrote {each} ({seconds:.1f} s)." for each in paths)]
