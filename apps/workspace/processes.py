"""A running command: its output, kept within a limit, and an end to all that it started."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from apps.core.background import POLL_SECONDS
from apps.core.tooling import Call
from apps.workspace.sandbox import Launch

KEPT, LONGEST_LINE = 15_000, 8 * 2**20  # bytes: from each end of the output, and in one of `lines`


class Process:
    """One that `talks` gives its standard output as `lines`, and only its standard error as output."""

    def __init__(self, launch: Launch, talks: bool = False) -> None:
        self.ended, self.is_late, self.heard = threading.Event(), False, 0.0
        self._output, self._dropped, self._lock = bytearray(), 0, threading.Lock()
        started: Future[Any] = Future()
        threading.Thread(target=self._keep, args=[launch, talks, started], name="command", daemon=True).start()
        self.child = started.result()
        self.lines: Iterator[bytes] = iter(lambda: self.child.stdout.readline(LONGEST_LINE), b"")

    def _keep(self, launch: Launch, talks: bool, started: Future[Any]) -> None:
        """A sandbox dies with the thread that started it, so this one stays."""
        try:
            child: Any = subprocess.Popen(
                launch.command,
                cwd=launch.folder,
                env=launch.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if talks else subprocess.STDOUT,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return started.set_exception(OSError(f"The command could not be started: {error}"))
        started.set_result(child)
        with child.stderr or child.stdout as source:
            while data := source.read1():
                with self._lock:
                    self._output += data
                    self._dropped += max(0, len(self._output) - 2 * KEPT)
                    del self._output[KEPT:-KEPT]
                    self.heard = time.monotonic()
        child.wait()
        self.ended.set()

    def send(self, text: str) -> None:
        with suppress(OSError, ValueError):  # it has ended, and its output says why
            self.child.stdin.write(text.encode())
            self.child.stdin.flush()

    def ends_with(self, text: str) -> bool:
        return self._output.endswith(text.encode())

    def take(self) -> str:
        """The output since the last time."""
        with self._lock:
            data, dropped, self._output, self._dropped = self._output, self._dropped, bytearray(), 0
        if dropped:
            data[KEPT:KEPT] = f"\n({dropped:,} bytes left out.)\n".encode()
        return data.decode(errors="replace").replace("\r\n", "\n")

    def kill(self) -> None:
        if self.ended.is_set():
            return
        with suppress(psutil.Error):
            for each in psutil.Process(self.child.pid).children(recursive=True):
                with suppress(psutil.Error):
                    each.kill()
        with suppress(OSError, AttributeError):
            os.killpg(self.child.pid, signal.SIGKILL)
        self.child.kill()
        self.ended.wait(2)

    @contextmanager
    def limited(self, call: Call, seconds: float) -> Iterator[None]:
        """It is ended when the time is up, when the turn is stopped, and at the latest with the block."""
        deadline = time.monotonic() + seconds

        def watch() -> None:
            while not self.ended.wait(POLL_SECONDS):
                self.is_late = time.monotonic() > deadline
                if self.is_late or call.stopped.is_set():
                    self.kill()
                    return self.ended.set()

        threading.Thread(target=watch, name="limit", daemon=True).start()
        try:
            yield
        finally:
            self.ended.wait(0.005)
            self.kill()
            for pipe in (self.child.stdin, self.child.stderr and self.child.stdout):
                with suppress(OSError, AttributeError):
                    pipe.close()
        call.check()
