"""SQLite, with a queue for this process's writers. Its own waiting is polling, which starves the unlucky for seconds."""

import threading

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_turn = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    has_turn = False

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
        super()._close()  # type: ignore[misc]

    def _pass_turn(self) -> None:
        if self.has_turn:
            self.has_turn = False
            _turn.release()
