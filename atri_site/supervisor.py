"""Keeps an audio host running as the server's child."""

import logging
import os
import subprocess
import sys
import threading
import time

log = logging.getLogger(__name__)


class HostSupervisor(threading.Thread):
    """The host ends when its standard input closes, so it never outlives the server, however that dies."""

    def __init__(self, url: str, token: str) -> None:
        super().__init__(name="host supervisor", daemon=True)
        self.command = [sys.executable, "-P", "-m", "audio_host", url]
        secrets = ("_KEY", "_TOKEN", "_PASSWORD", "DATABASE_URL", "REDIS_URL")
        self.environment = {name: value for name, value in os.environ.items() if not name.endswith(secrets)}
        self.environment["ATRI_HOST_TOKEN"] = token
        self.stopping = threading.Event()
        self.process: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        pause = 0.1
        while not self.stopping.is_set():
            started = time.monotonic()
            with subprocess.Popen(self.command, env=self.environment, stdin=subprocess.PIPE) as self.process:
                code = self.process.wait()
            pause = 0.1 if time.monotonic() - started > 10 else min(pause * 2, 10)
            if not self.stopping.wait(pause):
                log.warning("The audio host ended with code %s. Starting it again.", code)

    def stop(self) -> None:
        self.stopping.set()
        if self.process:
            self.process.terminate()
            self.process.wait()
