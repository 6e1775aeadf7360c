"""Each user's vectors as one matrix in this process, which catches up with the database before a search."""

import threading
from functools import lru_cache
from uuid import UUID

import numpy as np

from apps.memory.models import Mind, Vector


class Matrix:
    def __init__(self, user_id: int) -> None:
        self.stored, self.lock = Vector.objects.filter(user=user_id), threading.Lock()
        self.last, self.ids, self.rows = 0, np.empty(0, np.int64), np.empty((0, 0), np.float32)

    def catch_up(self) -> int:
        """Returns how many it holds. `rows` has room to spare, so that few additions copy it."""
        with self.lock:
            if new := list(self.stored.filter(id__gt=self.last).order_by("id").values_list("id", "item_id", "data")):
                numbers, ids, data = zip(*new, strict=True)
                rows, count = np.frombuffer(b"".join(data), np.float16).reshape(len(new), -1), len(self.ids)
                if (needed := count + len(new)) > len(self.rows):
                    old, self.rows = self.rows, np.empty((needed + needed // 4 + 64, rows.shape[1]), np.float32)
                    self.rows[:count, : old.shape[1]] = old[:count]
                self.rows[count:needed], self.ids, self.last = rows, np.append(self.ids, ids), numbers[-1]
            return len(self.ids)

    def prune(self) -> None:
        """Drops those whose items are gone."""
        with self.lock:
            stays = np.isin(self.ids, list(self.stored.values_list("item_id", flat=True)))
            self.ids, self.rows = self.ids[stays], self.rows[: len(stays)][stays]

    def likeness(self, query: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Item ids and their cosines. einsum uses one core, where BLAS would wait for busy ones."""
        with self.lock:
            if len(query) != self.rows.shape[1]:
                return self.ids[:0], np.empty(0)
            return self.ids, np.einsum("ij,j->i", self.rows[: len(self.ids)], query.astype(np.float32))


@lru_cache(maxsize=16)
def _matrix(user_id: int, epoch: UUID) -> Matrix:
    return Matrix(user_id)


def matrix_of(mind: Mind) -> Matrix:
    return _matrix(mind.user_id, mind.epoch)
