"""Writing a project to a file. Apps above this one add their formats to WRITERS."""

from collections.abc import Callable
from pathlib import Path

from apps.core.errors import RefusedError
from apps.music import formats
from apps.music.song import Song
from apps.projects import store
from apps.projects.models import Project

Writer = Callable[[Path, Song, Project], list[str]]


def _write_song_file(path: Path, song: Song, project: Project) -> list[str]:
    data, remarks = formats.write_song(path.name, song)
    path.write_bytes(data)
    return remarks


WRITERS: dict[str, Writer] = dict.fromkeys(formats.WRITERS, _write_song_file)


def export(project: Project, path: Path) -> list[str]:
    """Returns a note for each thing that the format could not carry."""
    if path.suffix.lower() not in WRITERS:
        raise RefusedError(f"The file's ending picks the format. Use one of {', '.join(WRITERS)}.")
    return WRITERS[path.suffix.lower()](path, store.load(project)[0], project)
