"""One-off work that a server asks of a host. Each errand yields its answers, which go back as one stream."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import msgpack
import numpy as np

from audio_host import offline
from audio_host.devices import cards, ports, trials
from audio_host.devices.settings import Settings
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.offline import Job
from audio_host.playback import Message
from audio_host.plugins import scanning
from audio_host.sheet import Sheet
from audio_host.survey import survey

log = logging.getLogger(__name__)
PIECE, WINDOW, PATIENCE = 2**17, 16, 60


def _devices(library: Library, progress: offline.Progress) -> Iterator[Any]:
    yield {kind: list(names) for kind, names in cards.devices().items()} | {"midi": ports.names()}


def _tone(library: Library, progress: offline.Progress, settings: Message) -> Iterator[Any]:
    trials.play_tone(Settings.model_validate(settings))
    yield None


def _delay(library: Library, progress: offline.Progress, settings: Message) -> Iterator[Any]:
    yield trials.late_ms(Settings.model_validate(settings))


def _scan(library: Library, progress: offline.Progress, folders: list[str]) -> Iterator[Any]:
    for share in scanning.scan(library.cache, folders):
        progress(share)
    yield scanning.scanned(library.cache)


def _render(library: Library, progress: offline.Progress, sheet: Message, **job: Any) -> Iterator[Any]:
    with closing(offline.render(Job(Sheet.model_validate(sheet), progress=progress, **job), library)) as blocks:
        yield from ([signal.tobytes() for signal in signals] for signals in blocks)


def _survey(library: Library, progress: offline.Progress, sheet: Message, **job: Any) -> Iterator[Any]:
    found = vars(survey(Job(Sheet.model_validate(sheet), progress=progress, **job), library))
    yield {name: (np.shape(value), np.asarray(value, "<f8").tobytes()) for name, value in found.items()}


ERRANDS: dict[str, Callable[..., Iterator[Any]]] = {
    e.__name__[1:]: e for e in (_devices, _tone, _delay, _scan, _render, _survey)
}


class Errand:
    """It sends no more than a window of pieces ahead of the server's credits, and gives up when none come."""

    def __init__(self, send: Callable[[bytes], None], library: Library, order: Message) -> None:
        self.send, self.credit, self.is_closed, self.share = send, threading.Semaphore(WINDOW), False, -1.0
        allowed = replace(library.allowed, states=set(order["trusted"]))
        arguments = (replace(library, allowed=allowed), order["name"], order["arguments"])
        threading.Thread(target=self._run, args=arguments, name="errand", daemon=True).start()

    def handle(self, message: Message) -> None:
        self.credit.release()

    def close(self) -> None:
        self.is_closed = True
        self.credit.release()

    def _say(self, kind: str, value: Any) -> None:
        packed = msgpack.packb((kind, value))
        for start in range(0, len(packed), PIECE):
            if self.is_closed or not self.credit.acquire(timeout=PATIENCE):
                raise InterruptedError
            self.send(packed[start : start + PIECE])

    def _progress(self, share: float) -> None:
        if abs(share - self.share) >= 0.002:
            self.share = share
            self._say("progress", share)

    def _run(self, library: Library, name: str, arguments: Message) -> None:
        try:
            for answer in ERRANDS[name](library, self._progress, **arguments):
                self._say("answer", answer)
            self._say("end", None)
        except InterruptedError:
            pass
        except Exception as error:
            if not isinstance(error, SoundError):
                log.exception("An errand failed")
            self.send(msgpack.packb(("error", str(error))))
