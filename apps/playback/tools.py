from pathlib import Path

from apps.music.song import Song
from apps.projects import assets, exports
from apps.projects.models import Project


def write_audio(path: Path, song: Song, project: Project) -> list[str]:
    from apps.playback.renders import Options, render_to  # numba is slow to import
    from audio_host.library import Library

    return render_to(path, song, Library(assets.pieces), Options())[:-1]


exports.WRITERS[".wav"] = write_audio
