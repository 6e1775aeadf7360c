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

    def _run(self, name: str, job: Job) -> Generator[Any]:
        order = {
            "sheet": job.sheet.model_dump(),
            "begin": job.begin,
            "end": job.end,
            "rate": job.rate,
            "stems": list(job.stems),
        }
        return errands.run(self.host, name, job.progress, list(self.library.allowed.states), **order)

    def render(self, job: Job) -> Generator[list[Array]]:
        with closing(self._run("render", job)) as blocks:
            yield from ([np.frombuffer(each, np.float32).reshape(-1, 2) for each in block] for block in blocks)

    def survey(self, job: Job) -> Survey:
        (found,) = self._run("survey", job)
        arrays: dict[str, Any] = {name: np.frombuffer(data).reshape(shape)[()] for name, (shape, data) in found.items()}
        return Survey(**arrays)


def renderer_for(song: Song, user: User) -> Renderer:
    """A host that has the plugins but is not connected fails the render, rather than leave them out."""
    plugins = hosted(song)
    if not plugins or not (hosts := list(Host.objects.playing_for(user))):
        return Renderer(Library(assets.pieces))
    states = [plugin.state.hash for plugin in plugins if plugin.state]
    allowed = {host: Allowed(host.plugins, set(host.trusts(states))) for host in hosts}
    counts = {host: sum(not isinstance(allowed[host].find(each), Trouble) for each in plugins) for host in hosts}

    def merit(host: Host) -> tuple[int, bool]:
        """Among equals, one that can start now. If none can load any, one that can at least say why."""
        return counts[host], bool((host.is_builtin or errands.find(host)) if counts[host] else host.plugins)

    best = max(hosts, key=merit)
    library = Library(assets.pieces, allowed=allowed[best])
    return OnHost(library, best) if counts[best] and not best.is_builtin else Renderer(library)
