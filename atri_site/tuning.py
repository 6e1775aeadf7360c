"""Settings of the interpreter, the allocator and the scheduler, for processes that run for weeks."""

import ctypes
import gc
import os
import platform
import sys
import threading
import time

M_ARENA_MAX, TRIM_SECONDS, NICENESS = -8, 10, 10


def keep_heap_small() -> None:
    """Before any thread starts. glibc would give threads heaps of their own, and each keeps the most that it ever held."""

    def trim() -> None:
        while True:
            time.sleep(TRIM_SECONDS)
            glibc.malloc_trim(0)

    if platform.libc_ver()[0] == "glibc":
        (glibc := ctypes.CDLL(None)).mallopt(M_ARENA_MAX, 1)
        threading.Thread(target=trim, name="heap", daemon=True).start()


def keep_pauses_short() -> None:
    """After the imports. A full collection over the libraries, or a long turn of a busy thread, would be heard as a gap."""
    gc.freeze()
    sys.setswitchinterval(0.001)


def go_last() -> None:
    """Before any thread starts. On a machine that is full, sound and edits cannot wait, and a worker's tasks can."""
    if sys.platform != "win32":
        os.nice(NICENESS)
