import os
import sys
from contextlib import suppress


def raise_priority(is_inherited: bool = False) -> None:
    """Of the calling thread, where the system lets this user."""
    if sys.platform == "linux":
        with suppress(PermissionError):
            os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK * (not is_inherited), os.sched_param(10))
