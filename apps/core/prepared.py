"""Queries that are compiled once. For those of every edit, building them costs several times what running them does."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from itertools import batched
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState

from apps.core.errors import MissingError

PREPARE_AFTER = 2  # uses on one connection
# Values of these types go into these fields as they are.
_PLAIN = {
    (models.ForeignKey, int),
    (models.IntegerField, int),
    (models.PositiveIntegerField, int),
    (models.PositiveBigIntegerField, int),
    (models.FloatField, float),
    (models.BooleanField, bool),
    (models.CharField, str),
    (models.TextField, str),
    (models.BinaryField, bytes),
}


class _Slot(models.Expression):
    def __init__(self, index: int) -> None:
        super().__init__(models.BigIntegerField())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


@cache
def _for_sqlite(sql: str) -> str:
    return sql % (("?",) * sql.count("%s"))


def _run(sql: str, *rows: Sequence[object], reads: bool = False) -> list[Any]:
    """On the driver's own cursor. Django's costs as much as the query, and keeps PostgreSQL from reusing its plan."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    database.validate_no_broken_transaction()
    with database.wrap_database_errors:
        if database.vendor == "sqlite":
            return _execute(database.connection.cursor(), _for_sqlite(sql), rows, reads)
        # Left on, psycopg would keep the text of Django's last hundred queries too, with all their values.
        database.connection.prepare_threshold = PREPARE_AFTER
        try:
            return _execute(database.Database.Cursor(database.connection), sql, rows, reads)
        finally:
            database.connection.prepare_threshold = None


def _execute(cursor: Any, sql: str, rows: Sequence[Sequence[object]], reads: bool) -> list[Any]:
    if len(rows) > 1:  # they go to PostgreSQL in a pipeline, which is slow to set up for one
        cursor.executemany(sql, rows)
    else:
        cursor.execute(sql, *rows)
    return cursor.fetchall() if reads else []


def prepared(build: Callable[..., models.QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """The arguments are numbers or strings, for the right side of lookups. `values_list` gives tuples as the driver does."""

    @cache
    def compiled(count: int) -> tuple[str, Any, Callable[[list[Any]], list[Any]]]:
        query = build(*map(_Slot, range(count))).query
        sql, slots = (compiler := query.get_compiler(DEFAULT_DB_ALIAS)).as_sql()
        return sql, slots, list if query.values_select else _builder(compiler)

    def run(*values: object) -> list[Any]:
        sql, slots, finish = compiled(len(values))
        given = [values[slot.index] if isinstance(slot, _Slot) else slot for slot in slots]
        try:
            return finish(_run(sql, given, reads=True))
        except OverflowError:
            if not any(isinstance(value, int) and value.bit_length() > 63 for value in values):
                raise
            return []  # SQLite has no such number

    return run


def first[T](rows: list[T]) -> T | None:
    return rows[0] if rows else None


def only[T](rows: list[T], missing: str) -> T:
    if not rows:
        raise MissingError(missing)
    return rows[0]


def among(query: Callable[..., list[Any]], *arguments: object, any_of: Collection[object]) -> list[Any]:
    """For a query whose last arguments go to an `__in`. They are made up to a few lengths, so that few are compiled."""
    found = []
    for part in batched(any_of, 256, strict=False):
        found += query(*arguments, *part, *part[-1:] * (2 ** (len(part) - 1).bit_length() - len(part)))
    return found


def _builder(compiler: Any) -> Callable[[list[Any]], list[Any]]:
    columns = [column for column, *_ in compiler.select]
    names, converters = [column.target.attname for column in columns], compiler.get_converters(columns)
    model = compiler.query.model

    def build(values: list[Any]) -> Any:
        """As unpickling does, without `__init__` and its signals."""
        row, state = object.__new__(model), ModelState()
        state.db, state.adding = DEFAULT_DB_ALIAS, False
        vars(row).update(zip(names, values, strict=True), _state=state)
        return row

    return lambda rows: list(map(build, compiler.apply_converters(rows, converters)))


def insert(row: models.Model) -> None:
    """As `save` does for a new row, but with no signals."""
    row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
    sql, fields = _inserting(type(row))
    ((row.pk,),), row._state.adding = _run(f"{sql} RETURNING id", _values(row, fields), reads=True), False


def save(row: models.Model) -> None:
    if row.pk:
        update(row)
    else:
        insert(row)


def put(rows: Sequence[models.Model], *key: str) -> None:
    """Each takes the place of any row with the same values in the columns of `key`."""
    if rows:
        sql, fields = _inserting(type(rows[0]), *key)
        _run(sql, *[_values(row, fields) for row in rows])


def update(row: models.Model, *names: str) -> None:
    """These fields, or else all."""
    sql, fields = _updating(type(row), *names)
    _run(sql, [*_values(row, fields), row.pk])


def increase(model: Any, id: int, **amounts: float) -> None:
    columns = ", ".join(f'"{name}" = "{name}" + %s' for name in amounts)
    _run(f'UPDATE "{model._meta.db_table}" SET {columns} WHERE id = %s', [*amounts.values(), id])


@cache
def _inserting(model: Any, *key: str) -> tuple[str, list[Any]]:
    fields = _fields(model)
    columns = ", ".join(f'"{field.column}"' for field in fields)
    sql = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({", ".join(["%s"] * len(fields))})'
    if not key:
        return sql, fields
    same = ", ".join(f'"{column}"' for column in key)
    rest = ", ".join(f'"{field.column}" = excluded."{field.column}"' for field in fields if field.column not in key)
    return f"{sql} ON CONFLICT ({same}) DO UPDATE SET {rest}", fields


@cache
def _updating(model: Any, *names: str) -> tuple[str, list[Any]]:
    fields = [model._meta.get_field(name) for name in names] or _fields(model)
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{model._meta.db_table}" SET {columns} WHERE id = %s', fields


def _fields(model: Any) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


def _values(row: models.Model, fields: list[Any]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    return [
        value
        if (type(field), type(value := getattr(row, field.attname))) in _PLAIN
        else field.get_db_prep_save(field.pre_save(row, row._state.adding), database)
        for field in fields
    ]
