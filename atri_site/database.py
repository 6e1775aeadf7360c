"""Getting Django and the database ready, for any command that needs them."""

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

import atri_site.celery  # noqa: F401  (names the settings)
from atri_site.folders import data_dir


def prepare() -> None:
    django.setup()
    with FileLock(data_dir() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
