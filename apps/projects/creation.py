"""New projects, from nothing or from a song in memory."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from apps.accounts import quotas
from apps.music.edits.base import Edit
from apps.music.edits.head import UpdateSong
from apps.music.formats import Read
from apps.music.patch import Patch
from apps.music.replay import replay
from apps.music.song import Counters, Song
from apps.projects import assets, mending, store
from apps.projects.models import Asset, Project
from apps.projects.writing import Author, commit

BATCH_ROWS = 100_000  # in one transaction, so that other writers never wait long


class Fill(Edit):
    """Part of a whole song going into a new project."""

    patch: bytes
    counters: Counters

    def apply(self, song: Song) -> None:
        replay(song, [Patch.unpack(self.patch)])
        song.counters = replace(self.counters)


def create(author: Author, song: Song) -> Project:
    """Nobody sees the project until all of the song is in it. This first step cannot be undone."""
    project = Project.objects.create(owner=author.user)
    try:
        for number, batch in enumerate(_batches(song.patch())):
            fill = Fill(patch=batch.pack(), counters=song.counters)
            commit(
                project,
                replace(author, key=f"origin {number}", group="origin", base=None, scope=None),
                [fill],
                "create",
            )
    except BaseException:
        project.delete()
        raise
    Project.objects.filter(id=project.id).update(ready=True)
    return Project.objects.open(author.user, project.id)


def duplicate(author: Author, project: Project, title: str | None) -> Project:
    """The copy is its maker's, and so are the files that it plays."""
    song = store.load(project)[0]
    UpdateSong(title=title).apply(song)
    needed = Asset.objects.filter(owner_id=project.owner_id, hash__in=[file.hash for file in song.needs])
    new = list(needed.exclude(hash__in=author.user.assets.values("hash")))
    quotas.check_storage(author.user, sum(asset.size for asset in new))
    for asset in new:
        assets.give(asset, author.user)
    return create(author, song)


def _batches(whole: Patch) -> Iterator[Patch]:
    batches: dict[int, Patch] = defaultdict(Patch, {0: Patch(records=whole.records)})
    count = 0
    for change in whole.rows:
        for first in range(0, len(change.added), BATCH_ROWS):
            rows = change.added[first : first + BATCH_ROWS]
            count += len(rows)
            batches[count // BATCH_ROWS].rows.append(change._replace(added=rows))
    return iter(batches.values())


def bring_in(author: Author, songs: list[Read]) -> tuple[Project, list[str]]:
    """All of the songs become projects, or none does. Returns the first, and the report."""
    made, report = list[Project](), list[str]()
    try:
        for song, remarks in songs:
            report += [f"{song.head.title}: " * (len(songs) > 1) + line for line in (*remarks, *mending.mend(song))]
            assets.adopt(author.user, song)
            made.append(create(author, song))
    except BaseException:
        Project.objects.filter(id__in=[project.id for project in made]).delete()
        raise
    return made[0], report + [f'Also imported "{other.title}".' for other in made[1:]]
