"""What an edit did to a song. A patch holds both sides, so it is also its own inverse, read backwards."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import msgpack
import numpy as np

from apps.music.rows import DTYPES, RowKind, Rows

Json = dict[str, Any]
Key = tuple[str, int]


class RecordChange(NamedTuple):
    table: str
    id: int
    before: Json | None
    after: Json | None

    @property
    def track_ids(self) -> set[int]:
        if self.table == "tracks":
            return {self.id}
        return {side["track_id"] for side in (self.before, self.after) if side and "track_id" in side}


class RowsChange(NamedTuple):
    """A changed row is removed and added again under the same id. Starts are local to the clip."""

    kind: RowKind
    track_id: int
    clip_id: int
    removed: Rows
    added: Rows


@dataclass
class Patch:
    records: list[RecordChange] = field(default_factory=list)
    rows: list[RowsChange] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.records or self.rows)

    def inverse(self) -> Patch:
        return Patch(
            [change._replace(before=change.after, after=change.before) for change in self.records],
            [change._replace(removed=change.added, added=change.removed) for change in self.rows],
        )

    @property
    def track_ids(self) -> set[int]:
        return {change.track_id for change in self.rows}.union(*(change.track_ids for change in self.records))

    def keys(self) -> set[Key]:
        """Every record and row that the patch touches."""
        keys: set[Key] = {(change.table, change.id) for change in self.records}
        for change in self.rows:
            keys.update((change.kind, id) for side in (change.removed, change.added) for id in side["id"].tolist())
        return keys

    def pack(self) -> bytes:
        rows = [(*change[:3], change.removed.tobytes(), change.added.tobytes()) for change in self.rows]
        return msgpack.packb({"records": self.records, "rows": rows})

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> Self:
        data = msgpack.unpackb(packed)
        return cls(
            [RecordChange(*change) for change in data["records"]],
            [
                RowsChange(kind, track, clip, np.frombuffer(removed, DTYPES[kind]), np.frombuffer(added, DTYPES[kind]))
                for kind, track, clip, removed, added in data["rows"]
            ],
        )


class ClashError(Exception):
    """Both sides of a merge changed one value."""


def merge(current: Any, before: Any, after: Any) -> Any:
    """Repeat the change from `before` to `after` on `current`, field by field and point by point."""
    if current == before:
        return after
    if before == after:
        return current
    sides = (current, before, after)
    if all(isinstance(side, dict) for side in sides):
        absent = object()
        merged = {key: merge(*(side.get(key, absent) for side in sides)) for key in current | before | after}
        return {key: value for key, value in merged.items() if value is not absent}
    if all(isinstance(side, list) for side in sides):
        points = merge(*({point["tick"]: point for point in side} for side in sides))
        return [points[tick] for tick in sorted(points)]
    raise ClashError
