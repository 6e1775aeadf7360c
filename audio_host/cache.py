"""A folder of audio that can be made again, kept under a size by dropping what was used longest ago."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import platformdirs

ABANDONED = 3600  # seconds after which a half-written file is taken for a dead process's


@dataclass(frozen=True)
class Cache:
    folder: Path
    limit: int  # bytes

    @classmethod
    def usual(cls) -> Cache:
        data = os.environ.get("ATRI_DATA_DIR")
        folder = Path(data).expanduser() / "cache" if data else platformdirs.user_cache_path("atri") / "audio"
        return cls(folder, int(os.environ.get("ATRI_CACHE_MB", "2000")) * 10**6)

    def find(self, name: str) -> Path | None:
        try:
            os.utime(self.folder / name)
        except FileNotFoundError:
            return None
        return self.folder / name

    @contextmanager
    def storing(self, name: str) -> Iterator[BinaryIO]:
        """Readers see the file only once it is whole."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = self.folder / f"{secrets.token_hex(8)}.part"
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(self.folder / name)
        finally:
            partial.unlink(missing_ok=True)

    def make_room(self, size: int) -> None:
        found = []
        for path in self.folder.glob("*"):
            with suppress(FileNotFoundError):
                found.append((path.stat(), path))
        excess = sum(stat.st_size for stat, _ in found) + size - self.limit
        for stat, path in sorted(found, key=lambda each: each[0].st_mtime):
            if time.time() - stat.st_mtime > ABANDONED if path.suffix == ".part" else excess > 0:
                with suppress(OSError):  # another process may have it open, or have removed it
                    path.unlink()
                    excess -= stat.st_size
