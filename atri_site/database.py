"""Getting Django and the database ready, for any command that needs them."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

import atri_site.celery  # noqa: F401  (names the settings)
from apps.core.errors import RefusedError
from apps.core.files import replacing
from atri_site.folders import data_dir

LOCK, KEPT_COPIES = int.from_bytes(b"atri"), 3


def prepare() -> None:
    with migrating() as executor:
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and executor.loader.applied_migrations:
                _copy_sqlite()
            call_command("migrate", verbosity=0, skip_checks=True)
        from apps.accounts.models import User

        User.owner()
    connection.close()


@contextmanager
def migrating() -> Iterator[MigrationExecutor]:
    """One process at a time, on whichever machine."""
    django.setup()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise RefusedError(f"The database does not answer ({error}). `atri doctor` says more.") from None
    is_shared = connection.vendor == "postgresql"
    with FileLock(data_dir() / "migrate.lock"), connection.cursor() as cursor:
        if is_shared:
            cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK])
        try:
            executor = MigrationExecutor(connection)
            own = executor.loader.migrated_apps
            if any(
                app in own for app, _ in set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations)
            ):
                raise RefusedError("This data was written by a newer ATRI. Install that version.")
            yield executor
        finally:
            if is_shared:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK])


def _copy_sqlite() -> None:
    folder = data_dir() / "backups"
    with (
        replacing(folder / time.strftime("before-%Y%m%d-%H%M%S.sqlite3")) as path,
        closing(sqlite3.connect(path)) as copy,
    ):
        connection.connection.backup(copy)
    for old in sorted(folder.glob("before-*.sqlite3"))[:-KEPT_COPIES]:
        old.unlink()
