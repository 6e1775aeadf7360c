"""Rendering a track up to its fader, to play in place of its instrument and effects."""

import tempfile
from contextlib import closing
from pathlib import Path

from apps.core.errors import RefusedError, StaleError
from apps.core.jobs import Working
from apps.music.edits.recording import Freeze
from apps.music.records import Asset, Audio, Track
from apps.playback.renderers import renderer_for
from apps.playback.sheets import sheet_of
from apps.projects import assets, store, writing
from apps.projects.models import Project
from audio_host.encoding import Encoder
from audio_host.offline import Job, Progress
from audio_host.sheet import Sheet
from audio_host.stems import AFTER_THE_INSERTS, families


def freeze(project: Project, author: writing.Author, track_id: int, progress: Progress) -> str:
    project.check_editor(author.user)
    song = store.load(project)[0]
    track, whole = song.get(Track, track_id), sheet_of(song)
    if track.frozen or not (family := families(whole).get(track_id)):
        raise RefusedError(f"There is nothing to freeze on {track}: it is empty, frozen, or needs a bus.")
    renderer = renderer_for(song, author.user)
    sheet, missing = renderer.playable(alone := _alone(whole, track_id, family))
    if missing:
        raise RefusedError(f"It was not frozen. {missing[0]}")
    job = Job(sheet, song.end, progress=progress)
    with tempfile.TemporaryDirectory() as folder:
        with closing(Encoder(path := Path(folder) / "frozen.wav", job.rate, 32, job.frames, {})) as encoder:
            for (signal,) in renderer.render(job):
                encoder.write(signal)
        with path.open("rb") as file:
            stored = assets.add(project.owner, f"{track.name} (frozen).wav", file)
    now = sheet_of(store.load(Project.objects.get(id=project.id))[0])
    if _alone(now, track_id, family & now.strips.keys()) != alone:
        raise StaleError("The track changed while it was being frozen. Freeze it again.")
    audio = Audio(file=Asset(hash=stored.hash, name=stored.name), seconds=stored.seconds)
    return writing.commit(project, author, [Freeze(track_id=track_id, audio=audio)]).answer


def _alone(whole: Sheet, track_id: int, family: set[int]) -> Sheet:
    """The track up to its fader, and its sidechains unheard."""
    strips = {id: whole.strips[id].model_copy(update=AFTER_THE_INSERTS | {"mute": id != track_id}) for id in family}
    return whole.model_copy(update={"strips": strips})


def run(work: Working, project: int, track: int) -> list[str]:
    author = writing.Author(work.user, key=f"job {work.job.id}")
    return [freeze(Project.objects.open(work.user, project), author, track, work.progress)]
