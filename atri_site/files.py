"""`atri render` and `atri convert`, which need no database."""

import sys
from pathlib import Path
from typing import Any

import click

from apps.music import formats
from apps.playback import exporting
from apps.playback.options import Options
from apps.projects.mending import mend
from audio_host.library import Library
from audio_host.plugins import scanning
from audio_host.renderer import Renderer
from audio_host.soundfont.file import FACTORY


def convert(
    source: Path,
    output: Path,
    with_files: bool,
    soundfont: Path | None = None,
    bars: tuple[int, int] | None = None,
    with_plugins: bool = False,
    **options: Any,
) -> None:
    with (
        formats.opened(source, with_files) as songs,
        click.progressbar(length=100, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar,
    ):
        (song, report), *others = songs
        report += [*mend(song), *(f'Left out the folder\'s other project "{other.head.title}".' for other, _ in others)]
        if bars:
            options |= {"start": song.meter.bar(bars[0]).start, "end": song.meter.bar(bars[1]).end}
        renderer = Renderer(library := Library(song.fetch, soundfont or FACTORY))
        if with_plugins:
            library.allowed.plugins = scanning.plugins_in(scanning.scanned(library.cache))
            library.allowed.states = {file.hash for file in song.needs}
        report += exporting.write(
            output, song, renderer, Options(**options), lambda done: bar.update(round(100 * done) - bar.pos)
        )
    click.echo("\n".join(report))
