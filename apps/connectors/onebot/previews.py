"""A song as audio that fits one message. A worker renders it, as a job of the sender's."""

import asyncio
import tempfile
from pathlib import Path

from apps.agent.models import Chat
from apps.connectors.voice import sound
from apps.core import jobs
from apps.core.errors import RefusedError
from apps.core.live import in_thread
from apps.core.models import Job
from apps.core.tooling import Call
from apps.playback.options import Options
from apps.projects import store
from apps.projects.models import Project
from apps.projects.tools.session import current

MOST_BYTES = 760_000  # in base64, just under the megabyte over which daphne closes a socket
LONGEST_SECONDS, RATE, KILOBITS = 150, 32_000, (128, 96, 64, 48, 32)
PATIENCE_SECONDS, POLL_SECONDS = 300, 0.2


async def of(chat_id: int) -> tuple[bytes, str]:
    """The chat's song, and a remark if it was cut short."""
    job = await in_thread(_start)(chat_id)
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while job.state == Job.State.RUNNING:
                await asyncio.sleep(POLL_SECONDS)
                await in_thread(job.refresh_from_db)()
        if job.state != Job.State.DONE:
            raise RefusedError(" ".join(job.report) or "It was cancelled.")
        return await in_thread(job.file.read)(), " ".join(job.report)
    except TimeoutError:
        raise RefusedError(f"It was not rendered within {PATIENCE_SECONDS // 60} minutes.") from None
    finally:
        await in_thread(_discard)(job)


def _start(chat_id: int) -> Job:
    chat = Chat.objects.get(id=chat_id)
    project = current(Call(chat.owner, "", "", "", dict(chat.state)))
    return jobs.start(chat.owner, f"{__name__}.render", "renders", project=project.id)


def _discard(job: Job) -> None:
    """A worker that finds its job gone stops."""
    job.file.delete(save=False)
    job.delete()


def render(work: jobs.Working, project: int) -> list[str]:
    """An MP3 in mono, as a voice message is, at the best bit rate that fits."""
    from apps.playback import deliveries  # numba is slow to import

    own = Project.objects.open(work.user, project)
    if not (song := store.load(own)[0]).end:
        raise RefusedError("The song is empty, so there is nothing to hear yet.")
    is_cut = song.tempo.seconds_at(song.end) > LONGEST_SECONDS
    with tempfile.TemporaryDirectory() as folder:
        options = Options(end=song.tempo.tick_at(LONGEST_SECONDS) if is_cut else None, lufs=-16, bits=16)
        deliveries.export(own, work.user, wav := Path(folder) / "preview.wav", options, work.progress)
        samples = sound.decode(wav.read_bytes(), RATE, LONGEST_SECONDS + 30)
        kilobits = next(each for each in KILOBITS if each * 125 * (len(samples) / RATE + 1) < MOST_BYTES)
        (mp3 := wav.with_suffix(".mp3")).write_bytes(sound.as_mp3(samples, RATE, kilobits))
        work.keep(mp3)
    return [f"The preview has the first {LONGEST_SECONDS} seconds."] if is_cut else []
