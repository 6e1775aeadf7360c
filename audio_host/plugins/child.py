"""A plugin's own process. Its main thread loads, saves and shows the editor; another runs the audio."""

import ctypes
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgpack
import numpy as np

from audio_host.plugins.keys import Keys
from audio_host.plugins.loaded import Loaded, describe
from audio_host.plugins.packets import CUE, HEAD
from audio_host.priority import raise_priority

MUTE_NOTES, MUTE_SECONDS = 4, 2  # after which an instrument that has made no sound is reported
IGNORE_ERROR = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(lambda *_: 0)


def run_audio(loaded: Loaded, link: socket.socket, say: Callable[..., None]) -> None:
    reader, keys, applied, usual = link.makefile("rb"), Keys(), b"", dict[int, float]()
    waited: float | None = 0
    while len(data := reader.read(HEAD.itemsize)) == HEAD.itemsize:
        head: Any = np.frombuffer(data, HEAD).item()
        clock, params, cues, audio = head
        if (wanted := reader.read(8 * params)) != applied:
            before, after = (_values(each) for each in (applied, wanted))
            for index, value in ({index: usual[index] for index in before} | after).items():
                if before.get(index) != value:
                    usual.setdefault(index, loaded.params[index].raw_value)
                    loaded.set(index, value)
            applied = wanted
        listed: Any = np.frombuffer(reader.read(CUE.itemsize * cues), CUE).tolist() if cues else ()
        midi = keys.midi(clock, listed)
        link.sendall(answer := loaded.process(audio, midi))
        if waited is not None and keys.played:
            waited = None if any(answer) else waited + audio.shape[1] / loaded.rate * (keys.played >= MUTE_NOTES)
            if waited and waited > MUTE_SECONDS:
                waited = None
                say(silent=True)


def _values(packed: bytes) -> dict[int, float]:
    return {int(index): value for index, value in np.frombuffer(packed, np.float32).reshape(-1, 2).tolist()}


def show_editor(loaded: Loaded) -> None:
    if sys.platform == "linux":  # X11 would end the process over a window that has just closed
        with suppress(OSError):
            ctypes.CDLL("libX11.so.6").XSetErrorHandler(IGNORE_ERROR)
    loaded.plugin.show_editor()
    if loaded.twin:
        loaded.twin.restore(loaded.state())


def serve(say: Callable[..., None]) -> None:
    orders = msgpack.Unpacker(sys.stdin.buffer.raw, max_buffer_size=2**30)  # type: ignore[union-attr]
    if "socket" not in (order := next(orders)):
        return say(plugins=describe(order["path"]))
    link = socket.fromshare(order["socket"]) if hasattr(socket, "fromshare") else socket.socket(fileno=order["socket"])
    loaded = Loaded(order["path"], order["name"])
    if order["state"]:
        loaded.restore(order["state"])
    loaded.start(order["rate"])

    def play() -> None:
        try:
            if order["is_live"]:
                raise_priority()
            run_audio(loaded, link, say)
        finally:
            os._exit(0)

    threading.Thread(target=play, daemon=True).start()
    say(latency=loaded.plugin.reported_latency_samples, values=[param.raw_value for param in loaded.params])
    for _ in orders:
        try:
            show_editor(loaded)
            say(state=loaded.state(), values=[param.raw_value for param in loaded.params])
        except RuntimeError as error:
            say(refusal=str(error))


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # plugins print

    def say(**message: Any) -> None:
        answers.write(msgpack.packb(message))
        answers.flush()

    try:
        serve(say)
    except Exception as error:
        say(error=str(error))
    os._exit(0)  # some plugins hang as they unload


if __name__ == "__main__":
    main()
