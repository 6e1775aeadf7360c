"""Where the library meets a project: a song as its reference or as a clip."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from pydantic import Field

from apps.accounts import quotas
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.core.files import file_name
from apps.library.models import Reference, Song
from apps.music import records
from apps.music import song as music
from apps.music.edits.base import Edit
from apps.music.edits.clips import AddClip
from apps.music.edits.tracks import AddTrack
from apps.music.time import Tick
from apps.playback.reports import OCTAVES, Measured
from apps.projects import assets
from apps.projects.models import Project

AS_THEY_ARE = ("MP3", "FLAC", "WAV", "AIFF", "Ogg", "Opus", "AAC", "ALAC")


class MeasuredSong(Measured):
    song: int | None = Field(description="Null once the library has forgotten it")
    octaves: tuple[str, ...]


class AddSound(Edit):
    """A sound file, as a clip on a track of its own."""

    op: str = "import"
    name: records.Name
    audio: records.Audio
    start: Tick = 0

    def apply(self, song: music.Song) -> str:
        track = AddTrack(kind="audio", name=self.name).add(song)
        AddClip(track_id=track.id, start=self.start, name=self.name, audio=self.audio).apply(song)
        return f"Added {track}."


def as_clip(song: Song, project: Project, start: int = 0) -> AddSound:
    """The project gets its own copy of the sound."""
    from apps.library.streaming import Stream  # PyAV is slow to import

    with closing(Stream([song])) as stream:
        if song.format in AS_THEY_ARE and not song.part:
            with song.path.open("rb") as file:
                asset = assets.add(project.owner, file_name(song.title) + song.path.suffix, file)
        else:
            asset = assets.add(project.owner, f"{file_name(song.title)}.wav", stream)  # type: ignore[arg-type]
    audio = records.Audio(file=records.Asset(hash=asset.hash, name=asset.name), seconds=asset.seconds or 0)
    return AddSound(name=song.title[:100], audio=audio, start=start)


def set_reference(song: Song, project: Project, user: User) -> MeasuredSong:
    """It is measured as a project that holds nothing else, so by the very same means as the mix."""
    from apps.library.streaming import Stream
    from apps.playback import listening  # numba is slow to import

    listening.check_length(song.seconds)
    with quotas.rendering(user), tempfile.TemporaryDirectory() as folder, closing(Stream([song])) as stream:
        with (path := Path(folder) / "reference.wav").open("wb") as file:
            shutil.copyfileobj(stream, file)
        alone = music.Song.new()
        audio = records.Audio(file=alone.add_file(path.name, lambda: path.open("rb")), seconds=song.seconds)
        AddSound(name="Reference", audio=audio).apply(alone)
        measured = listening.measure(alone, song.label)
    if measured.levels.lufs is None:
        raise RefusedError(f"{song.title} is too short or too quiet to measure.")
    Reference.objects.update_or_create(project=project, defaults={"measured": measured.model_dump(), "song": song})
    return MeasuredSong(**dict(measured), song=song.id, octaves=OCTAVES)


def reference_of(project: Project) -> MeasuredSong | None:
    found = Reference.objects.filter(project=project).first()
    return MeasuredSong(**found.measured, song=found.song_id, octaves=OCTAVES) if found else None
