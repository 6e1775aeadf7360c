"""What one directory holds, without opening any of it."""

import os
import re
import unicodedata
from dataclasses import dataclass, field

from apps.library.files.tags import READERS
from apps.library.files.words import digest

_COVERS = ("cover", "folder", "front", "album", "albumart")
_IMAGES = ("jpg", "jpeg", "png", "webp")
_SYSTEM = ("@eaDir", "#recycle", "$RECYCLE.BIN", "System Volume Information", "lost+found", "__MACOSX")
DISC = re.compile(r"(?:cd|dis[ck])[ _-]*(\d{1,3})\b", re.IGNORECASE)

Stamps = dict[str, tuple[int, int]]  # size and time, by name


@dataclass
class Listing:
    path: str
    directories: list[str] = field(default_factory=list)
    songs: Stamps = field(default_factory=dict)
    cues: Stamps = field(default_factory=dict)
    images: Stamps = field(default_factory=dict)
    lyrics: dict[str, str] = field(default_factory=dict)  # names, by `stem`

    @property
    def stamp(self) -> int:
        return digest(*(sorted(each.items()) for each in (self.songs, self.cues, self.images, self.lyrics)))

    @property
    def cover(self) -> str | None:
        """An image with one of the usual names, or the only one."""
        usual = [(_COVERS.index(stem(name)), name) for name in self.images if stem(name) in _COVERS]
        return min(usual)[1] if usual else next(iter(self.images)) if len(self.images) == 1 else None


def stem(name: str) -> str:
    """As names are compared. macOS stores accents as characters of their own."""
    return unicodedata.normalize("NFC", name.rpartition(".")[0]).strip().casefold()


def is_skipped(name: str) -> bool:
    """Hidden, or the system's own. An album's name may begin with three dots."""
    return name in _SYSTEM or (name[0] == "." and name[:3] != "...")


def list_directory(path: str) -> Listing:
    found = Listing(path)
    kinds = dict.fromkeys(READERS, found.songs) | dict.fromkeys(_IMAGES, found.images) | {"cue": found.cues}
    with os.scandir(path) as entries:
        for entry in entries:
            if is_skipped(name := entry.name):
                continue
            ending = name.rpartition(".")[2].lower()
            try:
                if entry.is_dir():
                    found.directories.append(entry.path)
                elif ending == "lrc" and entry.is_file():
                    found.lyrics[stem(name)] = name
                elif ending in kinds and entry.is_file():
                    status = entry.stat()
                    kinds[ending][name] = (status.st_size, status.st_mtime_ns)
            except OSError:
                if ending in READERS:
                    found.songs[name] = (0, 0)  # reading it will name the cause
    return found
