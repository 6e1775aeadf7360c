"""Where the library meets a project: a song as its reference or as a clip, and its mix as a song."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from django.conf import settings

from apps.accounts import quotas
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.core.files import file_name, replacing
from apps.core.models import Job
from apps.library import folders
from apps.library.files.tags import READERS
from apps.library.models import Reference, Song
from apps.library.scanning import Scan
from apps.music import records
from apps.music import song as music
from apps.music.edits.base import Edit
from apps.music.edits.clips import AddClip
from apps.music.edits.tracks import AddTrack
from apps.music.time import Tick
from apps.playback.reports import Measured
from apps.projects import assets
from apps.projects.models import Project

AS_THEY_ARE = ("MP3", "FLAC", "WAV", "AIFF", "Ogg", "Opus", "AAC", "ALAC")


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


def set_reference(song: Song, project: Project, user: User) -> Measured:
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
    Reference.objects.update_or_create(project=project, defaults={"measured": measured.model_dump()})
    return measured


def reference_of(project: Project) -> Measured | None:
    found = Reference.objects.filter(project=project).first()
    return Measured.model_validate(found.measured) if found else None


def bytes_of_mixes(user: User) -> int:
    """A mix's name ends in the ids of its maker and of its export."""
    mixes = (settings.DATA_DIR / "Mixes").glob("[!.]*")
    return sum(path.stat().st_size for path in mixes if path.stem.rpartition("(")[2].startswith(f"{user.id}-"))


def keep_mix(job: Job) -> str:
    """Copies an export into the library's own folder, and gives its name there."""
    name = Path(job.file_name)
    if not job.file or name.suffix[1:] not in READERS:
        raise RefusedError("Only an export that is one sound file can go to the library.")
    quotas.check_storage(job.user, job.size)
    path = settings.DATA_DIR / "Mixes" / f"{name.stem} ({job.user_id}-{job.id}){name.suffix}"
    with replacing(path) as place, place.open("wb") as copy, job.file.open("rb") as file:
        shutil.copyfileobj(file, copy)
    Scan(folders.add(str(path.parent))).run()
    return path.name
