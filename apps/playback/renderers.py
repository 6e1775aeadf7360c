"""Who renders a song: this worker, or the user's host that has the most of its plugins."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np

from apps.accounts.models import User
from apps.music.song import Song
from apps.playback import errands
from apps.playback.models import Host
from apps.playback.sheets import hosted
from apps.projects import assets
from audio_host.library import Library
from audio_host.memory import Array
from audio_host.offline import Job
from audio_host.plugins.rack import Allowed, Trouble
from audio_host.renderer import Renderer
from audio_host.survey import Survey


class OnHost(Renderer):
    def __init__(self, library: Library, host: Host) -> None:
        super().__init__(library)
        self.host = host

    def _run(self, name: str, job: Job) -> Generator[Any, None, None]:
        order = {"sheet": job.sheet.model_dump(), "end": job.end, "rate": job.rate, "stems": list(job.stems)}
        return errands.run(self.host, name, job.progress, list(self.library.allowed.states), **order)

    def render(self, job: Job) -> Generator[list[Array], None, None]:
        with closing(self._run("render", job)) as blocks:
            yield from ([np.frombuffer(each, np.float32).reshape(-1, 2) for each in block] for block in blocks)

    def survey(self, job: Job) -> Survey:
        (found,) = self._run("survey", job)
        arrays: dict[str, Any] = {name: np.frombuffer(data).reshape(shape)[()] for name, (shape, data) in found.items()}
        return Survey(**arrays)


def renderer_for(song: Song, user: User) -> Renderer:
    """A host that has the plugins but is not connected fails the render, rather than leave them out."""
    plugins, best, most = hosted(song), Renderer(Library(assets.pieces)), 0
    for host in Host.objects.playing_for(user) if plugins else ():
        allowed = Allowed(host.plugins, set(host.trusts([p.state.hash for p in plugins if p.state])))
        count = sum(not isinstance(allowed.find(plugin), Trouble) for plugin in plugins)
        score = 2 * count + (host.is_builtin or bool(count and errands.find(host))) if count else bool(host.plugins)
        if score > most:
            library, most = Library(assets.pieces, allowed=allowed), score
            best = OnHost(library, host) if count and not host.is_builtin else Renderer(library)
    return best
