"""Every row of the database as lines of JSON, which either kind of database can take back."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import IO, Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models

from apps.core.text import storable

# Django makes its own again, and logins and guesses belong to the old installation.
LEFT_OUT = ("admin.", "auth.", "contenttypes.", "accounts.login", "accounts.attempt", "accounts.user_")
BATCH_ROWS = 100


def kept(apps: Apps) -> dict[str, Any]:
    found = {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}
    return {
        name: m
        for name, m in sorted(found.items())
        if m._meta.managed and not m._meta.proxy and not name.startswith(LEFT_OUT)
    }


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one moment, and no writer waits. Django's own transaction would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(model: Any, file: IO[bytes]) -> int:
    """The first line names the columns."""
    names = [field.attname for field in model._meta.concrete_fields if not field.generated]
    file.write(json.dumps(names).encode() + b"\n")
    count, rows = 0, model._base_manager.order_by("pk")
    page = rows
    while found := list(page.values_list("pk", *names)[:BATCH_ROWS]):
        file.write("".join(json.dumps(row[1:], default=_text) + "\n" for row in found).encode())
        count, page = count + len(found), rows.filter(pk__gt=found[-1][0])
    return count


def _text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(model: Any, lines: Iterable[bytes]) -> None:
    """`model` is one of a migration's state, so it may be changed."""
    rows = map(json.loads, lines)
    fields = [model._meta.get_field(name) for name in next(rows)]
    for field in fields:
        field.auto_now = field.auto_now_add = False
    made = (model(**{f.attname: _value(f, value) for f, value in zip(fields, row, strict=True)}) for row in rows)
    for batch in batched(made, BATCH_ROWS, strict=False):
        model._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def _value(field: Any, value: Any) -> Any:
    if value is not None and isinstance(field, models.BinaryField):
        return b64decode(value)
    if isinstance(value, str) and isinstance(field, models.CharField):
        value = value[: field.max_length]  # SQLite does not hold it to its length
    return (
        _storable(value) if value is None or isinstance(field, models.JSONField) else field.to_python(_storable(value))
    )


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
    return storable(value) if isinstance(value, str) else value
