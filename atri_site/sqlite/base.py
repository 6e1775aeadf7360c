"""SQLite, with a queue for this process's writers and a pool of connections.

Its own waiting is polling, which starves the unlucky for seconds. A new connection parses the schema and each query again.
"""

import atexit
import sqlite3
import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

MOST_IDLE = 6
_turn = threading.Lock()
_idle: dict[str, list[sqlite3.Connection]] = defaultdict(list)  # by file


class DatabaseWrapper(base.DatabaseWrapper):
    has_turn = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.idle = _idle[str(conn_params["database"])]
        with suppress(IndexError):
            return self.idle.pop()
        return super().get_new_connection(conn_params)

    def _start_transaction_under_autocommit(self) -> None:
        if not _turn.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self.has_turn = True
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._pass_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django ends each transaction with this, or else by closing."""
        if autocommit:
            self._pass_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._pass_turn()
        if (
            self.in_atomic_block
            or self.errors_occurred
            or self.connection.in_transaction
            or len(self.idle) >= MOST_IDLE
        ):
            super()._close()  # type: ignore[misc]
        else:
            self.idle.append(self.connection)

    def _pass_turn(self) -> None:
        if self.has_turn:
            self.has_turn = False
            _turn.release()


@atexit.register
def _close_idle() -> None:
    """The last connection to close folds the log into the file."""
    for idle in _idle.values():
        while idle:
            idle.pop().close()
