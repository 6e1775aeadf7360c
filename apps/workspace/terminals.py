"""Shells that stay open between calls, one for each chat, in the process that started them."""

import re
import threading
import time
from contextlib import ExitStack, suppress

from apps.core.errors import RefusedError
from apps.core.tooling import Call
from apps.workspace import gateway, paths, sandbox
from apps.workspace.processes import Process

IDLE_SECONDS, MOST_EACH, QUIET_SECONDS = 1800, 4, 0.05
PROMPT = "atri$ "
ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07)")
_open: dict[tuple[int, int], Terminal] = {}
_lock = threading.Lock()


class Terminal:
    def __init__(self, call: Call, has_network: bool) -> None:
        self.has_network, self.used, stack = has_network, time.monotonic(), ExitStack()
        way_out = stack.enter_context(gateway.opened(has_network))
        launch = sandbox.launch([*sandbox.python("terminal"), PROMPT], paths.root_of(call.user), gateway=way_out)
        self.process = Process(launch)
        threading.Thread(target=self._close_when_idle, args=[stack], name="terminal", daemon=True).start()
        self._wait(call, 10)
        self.process.take()

    def _close_when_idle(self, stack: ExitStack) -> None:
        with stack:
            while not self.process.ended.wait(10) and time.monotonic() < self.used + IDLE_SECONDS:
                pass
            self.process.kill()
            with suppress(OSError):
                self.process.child.stdin.close()

    def _wait(self, call: Call, seconds: float) -> bool:
        """Whether the shell is at its prompt."""
        began, process = time.monotonic(), self.process
        while not process.ended.wait(0.01) and (now := time.monotonic()) < began + seconds:
            if call.stopped.is_set():
                process.kill()
                call.check()
            if process.ends_with(PROMPT) and now > max(began, process.heard) + QUIET_SECONDS:
                return True
        return process.ends_with(PROMPT)

    def type(self, call: Call, text: str, seconds: float) -> str:
        self.used, earlier = time.monotonic(), self.process.take() if text else ""
        # A program that reads nothing would block a long write.
        threading.Thread(target=self.process.send, args=[text], daemon=True).start()
        is_ready = self._wait(call, seconds)
        shown = ESCAPES.sub("", earlier + self.process.take()).replace(PROMPT, "").rstrip()
        if self.process.ended.is_set():
            return f"{shown}\n(The terminal has closed.)".lstrip()
        return shown if is_ready else f"{shown}\n(No new prompt yet. Call again to read on or to answer.)".lstrip()


def of(call: Call) -> Terminal | None:
    found = _open.get((call.user.pk, call.chat.id))
    return found if found and not found.process.ended.is_set() else None


def start(call: Call, has_network: bool) -> Terminal:
    close(call)
    with _lock:
        for key in [key for key, each in _open.items() if each.process.ended.is_set()]:
            del _open[key]
        if sum(user == call.user.pk for user, _ in _open) >= MOST_EACH:
            raise RefusedError(f"{MOST_EACH} terminals are open in other chats. Close one there, or use bash.")
        _open[call.user.pk, call.chat.id] = terminal = Terminal(call, has_network)
    return terminal


def close(call: Call) -> None:
    if terminal := of(call):
        terminal.process.kill()
