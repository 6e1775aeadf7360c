"""Queries that are compiled once. For those of every edit, building them costs several times what running them does."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connection, models


class _Slot(models.Expression):
    def __init__(self, index: int) -> None:
        super().__init__(models.BigIntegerField())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


def prepared(build: Callable[..., models.QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """The arguments are numbers or strings, for the right side of lookups. `values_list` gives tuples as the driver does."""

    @cache
    def compiled(count: int) -> tuple[models.QuerySet[Any, Any], str, Any]:
        rows = build(*map(_Slot, range(count)))
        return rows, *rows.query.sql_with_params()

    def run(*values: object) -> list[Any]:
        rows, sql, slots = compiled(len(values))
        params: Any = [values[slot.index] if isinstance(slot, _Slot) else slot for slot in slots]
        if not rows.query.values_select:
            return list(rows.model.objects.raw(sql, params))
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return cursor.fetchall()

    return run
