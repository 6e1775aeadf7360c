"""Earlier states of a song. A version is only a revision's number: the changes since then lead back to it."""

from apps.music.patch import Patch
from apps.music.replay import replay
from apps.music.song import Song
from apps.projects.models import Change, Project, Version
from apps.projects.writing import Author, Outcome, Work, step_for, transact


def rewind(project: Project, song: Song, revision: int) -> None:
    """Make an overlay on the project show it as it was."""
    later = project.changes.filter(number__gt=revision, number__lte=project.revision).order_by("-number")
    replay(song, (Patch.unpack(patch).inverse() for patch in later.values_list("patch", flat=True).iterator()))


def restore(version: Version, author: Author) -> Outcome:
    """As one more step, so that it too can be undone."""

    def work(project: Project, song: Song) -> Work:
        rewind(project, song, version.revision)
        return f'Restored "{version.name}".', lambda: step_for(project, author, "restore_version")

    return transact(version.project, author, Change.Kind.EDIT, work)
