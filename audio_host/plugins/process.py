"""Starting a plugin's process, and talking to it."""

import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgpack

from audio_host.children import environment
from audio_host.errors import SoundError


class Child:
    def __init__(self, files: Sequence[int] = ()) -> None:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-P", "-m", "audio_host.plugins.child"]
        self.process = subprocess.Popen(command, env=environment(), pass_fds=files, start_new_session=True, **pipes)
        self.answers: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.is_silent = False
        threading.Thread(target=self._listen, name="plugin", daemon=True).start()

    def _listen(self) -> None:
        with suppress(OSError), self.process:
            for message in msgpack.Unpacker(self.process.stdout.raw, max_buffer_size=2**30):  # type: ignore[union-attr]
                self.is_silent |= "silent" in message
                if "silent" not in message:
                    self.answers.put(message)
        self.answers.put({"error": "It crashed."})

    def ask(self, seconds: float | None, **order: Any) -> dict[str, Any]:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # its end is then the answer
            self.process.stdin.write(msgpack.packb(order))
            self.process.stdin.flush()
        try:
            answer = self.answers.get(timeout=seconds)
        except queue.Empty:
            answer = {"error": f"It did not answer within {seconds:g} s."}
        if "error" in answer:
            self.process.kill()
            raise SoundError(answer["error"][:300])
        return answer
