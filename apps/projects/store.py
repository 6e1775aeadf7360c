"""Between a project's rows and a Song."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any, cast

import numpy as np
from django.db import transaction

from apps.core.prepared import among, first, only, prepared, put, update
from apps.music import records
from apps.music.patch import Patch
from apps.music.records import TABLES, Head, Record
from apps.music.rows import DTYPES, RowKind, Rows
from apps.music.song import Counters, Range, Song
from apps.projects import models
from apps.projects.models import Chunk, Project

MODELS: dict[str, Any] = {
    records.Track.table: models.Track,
    records.Clip.table: models.Clip,
    records.Device.table: models.Device,
    records.Automation.table: models.Automation,
}
ALL = (-(2**31), 2**31 - 1)
GONE = "That project no longer exists."
CHUNK_FIELDS = ("kind", "clip", "index", "rows")

_locked = prepared(lambda id: Project.objects.select_for_update().defer("head").filter(id=id).order_by())
_current = prepared(lambda id: Project.objects.filter(id=id).order_by())
_revision = prepared(lambda id: Project.objects.filter(id=id).order_by().values_list("revision"))
_all_chunks = prepared(lambda project: Chunk.objects.filter(project=project).values_list(*CHUNK_FIELDS))
_chunks_of = prepared(
    lambda project, *clips: Chunk.objects.filter(project=project, clip__in=clips).values_list(*CHUNK_FIELDS)
)
_chunks_between = prepared(
    lambda project, kind, clip, low, high: Chunk.objects.filter(
        project=project, kind=kind, clip=clip, index__gte=low, index__lte=high
    ).values_list(*CHUNK_FIELDS)
)


@cache
def _records_by(table: str, *names: str) -> Callable[..., list[Any]]:
    return prepared(
        lambda *values: MODELS[table].objects.filter(**dict(zip(names, values, strict=True))).values_list("data")
    )


class StoredSong:
    """A song source that fetches only what it is asked for, once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.counters = Counters(**project.counters)
        self._records: dict[str, dict[int, Record | None]] = defaultdict(dict)
        self._listed: dict[tuple[str, int | None], list[Any]] = {}
        self._chunks: dict[tuple[str, int], dict[int, Rows]] = defaultdict(dict)
        self._fetched: dict[tuple[str, int], list[Range]] = defaultdict(list)
        self._searched: set[tuple[str, int, Range]] = set()

    def find[R: Record](self, kind: type[R], id: int) -> R | None:
        known = self._records[kind.table]
        if id not in known:
            if kind is Head:
                known[id] = Head.model_validate(self.project.head) if self.project.head else None
            elif id > self.counters.item and issubclass(kind, records.Part):
                known[id] = None
            else:
                known[id] = first(self._load(kind, number=id))
        return cast(R | None, known[id])

    def all[R: Record](self, kind: type[R], track_id: int | None = None) -> list[R]:
        if (key := (kind.table, track_id)) not in self._listed:
            self._listed[key] = self._load(kind, **({} if track_id is None else {"track": track_id}))
        return self._listed[key]

    def _load[R: Record](self, kind: type[R], **filters: int) -> list[R]:
        if any(not ALL[0] <= value <= ALL[1] for value in filters.values()):
            return []
        rows = _records_by(kind.table, "project", *filters)(self.project.id, *filters.values())
        found = [kind.model_validate_json(data) for (data,) in rows]
        self._records[kind.table].update((record.id, record) for record in found)
        return found

    def chunks(
        self, kind: RowKind, clip_id: int, indexes: Range | None = None, ids: Range | None = None
    ) -> Mapping[int, Rows]:
        known, fetched = self._chunks[kind, clip_id], self._fetched[kind, clip_id]
        low, high = indexes or ALL
        is_known = (low == high and low in known) or any(start <= low and high <= end for start, end in fetched)
        if is_known or clip_id > self.counters.item or (kind, clip_id, ids) in self._searched:
            return known
        if ids:  # the caller is looking through a track's clips, so one query serves them all
            clips = {clip_id, *self._records[records.Clip.table]}
            self._keep(_chunks(self.project, kind=kind, clip__in=clips, highest_id__gte=ids[0], lowest_id__lte=ids[1]))
            self._searched.update((kind, clip, ids) for clip in clips)
        else:
            self._keep(_chunks_between(self.project.id, kind, clip_id, int(low), int(high)))
            fetched.append((low, high))
        return known

    def prefetch(self, track_ids: Iterable[int]) -> None:
        """Fetch all the notes and events of these tracks at once."""
        clips = [clip.id for id in track_ids for clip in self.all(records.Clip, id)]
        self._keep(among(_chunks_of, self.project.id, any_of=clips))
        self._fetched.update({(kind, clip): [ALL] for kind in DTYPES for clip in clips})

    def _keep(self, chunks: Iterable[Any]) -> None:
        for kind, clip, index, rows in chunks:
            self._chunks[kind, clip][index] = np.frombuffer(rows, DTYPES[kind])


def _chunks(project: Project, **filters: Any) -> Iterable[Any]:
    return Chunk.objects.filter(project_id=project.id, **filters).values_list(*CHUNK_FIELDS)


def lock(project: Project) -> Project:
    """The project as it stands, held against other writers until the transaction ends."""
    return only(_locked(project.id), GONE)


def current(id: int) -> Project:
    return only(_current(id), GONE)


def has_moved(project: Project) -> bool:
    """If so, what was read since the project itself may be a mixture of two revisions."""
    return _revision(project.id) != [(project.revision,)]


def load(project: Project) -> tuple[Song, int]:
    """The whole song in memory, and the revision that it has. Writers wait only if one got in the way of a first try."""

    def read() -> tuple[Project, dict[str, list[Any]], list[Any]]:
        return (
            current(project.id),
            {table: _records_by(table, "project")(project.id) for table in MODELS},
            _all_chunks(project.id),
        )

    project, stored, chunks = read()
    if has_moved(project):
        with transaction.atomic():
            lock(project)
            project, stored, chunks = read()
    song = Song()
    song.put(Head.model_validate(project.head))
    for table, rows in stored.items():
        for (data,) in rows:
            song.put(TABLES[table].model_validate_json(data))
    for kind, clip, index, packed in chunks:
        song.written.setdefault((kind, clip), {})[index] = np.frombuffer(packed, DTYPES[kind])
    song.counters = Counters(**project.counters)
    return song, project.revision


def save(project: Project, song: Song, patch: Patch) -> None:
    """Store what an overlay on the project changed, as its next revision."""
    fields = ["revision", "counters", "updated"]
    for table, model in MODELS.items():
        changes = [change for change in patch.records if change.table == table]
        if gone := [change.id for change in changes if not change.after]:
            model.objects.filter(project=project, number__in=gone).delete()
        rows = [
            model(project_id=project.id, number=id, track=new.get("track_id", id), data=new)
            for _, id, _, new in changes
            if new
        ]
        put(rows, "project_id", "number")
    for change in patch.records:
        if change.table == Head.table and change.after:
            project.head, project.title = change.after, change.after["title"]
            fields += ["head", "title"]

    chunks = []
    for kind, _, clip, *_ in patch.rows:
        written = song.written[kind, clip]
        if empty := [index for index, rows in written.items() if not len(rows)]:
            Chunk.objects.filter(project=project, clip=clip, kind=kind, index__in=empty).delete()
        chunks += [
            Chunk(
                project_id=project.id,
                clip=clip,
                kind=kind,
                index=index,
                lowest_id=int(rows["id"].min()),
                highest_id=int(rows["id"].max()),
                rows=rows.tobytes(),
            )
            for index, rows in written.items()
            if len(rows)
        ]
    put(chunks, "project_id", "clip", "kind", "index")
    project.revision += 1
    project.counters = asdict(song.counters)
    update(project, *fields)
