"""Who renders a job: this process, or a host that has the song's plugins."""

from collections.abc import Generator

from audio_host import offline
from audio_host.library import Library
from audio_host.memory import Array
from audio_host.offline import Job
from audio_host.sheet import Sheet
from audio_host.survey import Survey, survey


class Renderer:
    def __init__(self, library: Library) -> None:
        self.library = library

    def playable(self, sheet: Sheet) -> tuple[Sheet, list[str]]:
        """The sheet without what cannot be played here, and what that is."""
        return self.library.allowed.only(sheet)

    def render(self, job: Job) -> Generator[list[Array]]:
        return offline.render(job, self.library)

    def survey(self, job: Job) -> Survey:
        return survey(job, self.library)
