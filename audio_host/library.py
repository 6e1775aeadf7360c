"""Where an engine finds its banks and sound files."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from audio_host.cache import Cache
from audio_host.errors import SoundError
from audio_host.memory import Array
from audio_host.plugins.rack import Allowed
from audio_host.sheet import File
from audio_host.soundfont.bank import Bank, open_bank
from audio_host.soundfont.file import FACTORY


def _nowhere(hash: str) -> Iterable[bytes]:
    raise FileNotFoundError


@dataclass(frozen=True)
class Library:
    """`fetch` gives the bytes of the file with a SHA-256 hash, or raises FileNotFoundError."""

    fetch: Callable[[str], Iterable[bytes]] = _nowhere
    default_bank: Path = FACTORY
    cache: Cache = field(default_factory=Cache.usual)
    allowed: Allowed = field(default_factory=Allowed)

    def path(self, file: File) -> Path:
        if found := self.cache.find(file.hash):
            return found
        digest = hashlib.sha256()
        try:
            self.cache.make_room(0)
            with self.cache.storing(file.hash) as copy:
                for chunk in self.fetch(file.hash):
                    digest.update(chunk)
                    copy.write(chunk)
                if digest.hexdigest() != file.hash:
                    raise SoundError(f"The file {file.name} has changed since the song first used it. Add it again.")
        except FileNotFoundError:
            raise SoundError(f"The file {file.name} is missing. Add it to the song again.") from None
        except OSError as error:
            raise SoundError(f"The file {file.name} could not be fetched: {error}") from None
        return self.cache.folder / file.hash

    def bank(self, file: File | None) -> Bank:
        return open_bank(self.path(file), file.name) if file else open_bank(self.default_bank)

    def sound(self, file: File, rate: int) -> Array:
        """[frame, side], mapped from the cache so that its length costs no memory."""
        if not self.cache.find(name := f"{file.hash}-{rate}"):
            from audio_host.soundfiles import decode  # PyAV is slow to import

            self.cache.make_room(0)
            with self.cache.storing(name) as decoded:
                for block in decode(self.path(file), file.name, rate):
                    decoded.write(block.tobytes())
        return np.memmap(self.cache.folder / name, np.float32, "r").reshape(-1, 2)


@cache
def factory_hash() -> str:
    with FACTORY.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
