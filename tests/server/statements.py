from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection

from apps.core import prepared


@contextmanager
def statements():
    """The SQL that is run inside, through Django's cursors or prepared."""
    seen, run = [], prepared._run
    with (
        connection.execute_wrapper(lambda execute, sql, *more: seen.append(sql) or execute(sql, *more)),
        patch.object(prepared, "_run", lambda sql, *rows, **how: seen.append(sql) or run(sql, *rows, **how)),
    ):
        yield seen
