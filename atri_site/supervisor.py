"""Keeps an audio host running, as a sound driver can bring its process down."""

import logging
import subprocess
import sys
import threading
import time

from audio_host.children import environment
from audio_host.errors import REFUSED

log = logging.getLogger(__name__)


class HostSupervisor(threading.Thread):
    """The host ends when its standard input closes, so it never outlives this process, however that dies."""

    def __init__(self, url: str, token: str, *options: str) -> None:
        super().__init__(name="host supervisor", daemon=True)
        self.command = [sys.executable, "-P", "-m", "audio_host", url, *options]
        self.environment = environment() | {"ATRI_HOST_TOKEN": token}
        self.stopping = threading.Event()
        self.process: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        """Returns if it is stopped, or if the server refuses the token."""
        pause = 0.1
        while not self.stopping.is_set():
            started = time.monotonic()
            with subprocess.Popen(self.command, env=self.environment, stdin=subprocess.PIPE) as self.process:
                code = self.process.wait()
            if code == REFUSED:
                return log.warning("The server refused the audio host's token.")
            pause = 0.1 if time.monotonic() - started > 10 else min(pause * 2, 10)
            if not self.stopping.wait(pause):
                log.warning("The audio host ended with code %s. Starting it again.", code)

    def stop(self) -> None:
        self.stopping.set()
        if self.process:
            self.process.terminate()
            self.process.wait()
