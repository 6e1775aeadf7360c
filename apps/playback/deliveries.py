"""Exports of stored projects: as a job whose file the user downloads, or at once to a path."""

import tempfile
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from apps.accounts.models import User
from apps.core.files import file_name
from apps.core.jobs import Working
from apps.core.tooling import Json
from apps.playback import exporting
from apps.playback.options import Options
from apps.playback.renderers import renderer_for
from apps.projects import assets, store
from apps.projects.models import Project

if TYPE_CHECKING:
    from audio_host.offline import Progress


def export(project: Project, user: User, path: Path, options: Options, progress: Progress) -> list[str]:
    song = assets.attach(store.load(project)[0])
    fields = ("number", "created", "kind", "step__label", "author__username", "agent", "provenance")
    history = list(project.changes.order_by("number").values(*fields)) if path.suffix.lower() == ".zip" else []
    return exporting.write(path, song, renderer_for(song, user), options, progress, history)


def run(work: Working, project: int, ending: str, options: Json) -> list[str]:
    """Stems come as one zip."""
    own = Project.objects.open(work.user, project)
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / f"{file_name(own.title)}.{ending}"
        report = export(own, work.user, path, Options.model_validate(options), work.progress)
        if len(made := sorted(Path(name).iterdir())) > 1:
            with zipfile.ZipFile(path := path.with_suffix(".zip"), "w") as archive:
                for each in made:
                    archive.write(each, each.name)
        work.keep(path)
    return report
