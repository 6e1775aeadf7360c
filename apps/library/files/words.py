"""The text of music files: as it was saved, in its folded form for searching, and as digests."""

import hashlib
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from apps.music.encodings import encoding_of

MOST_BYTES = 2**20
_MARKS = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return decode(file.read(MOST_BYTES))


def fold(text: str) -> str:
    """Without case, accents or full-width forms."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_PLAIN)


def searchable(*lines: str) -> str:
    """Short enough for an entry of a PostgreSQL index."""
    return fold("\n".join(lines)).encode()[:2000].decode(errors="ignore")


def digest(*parts: object) -> int:
    """53 bits, which JavaScript holds exactly."""
    return int.from_bytes(hashlib.blake2b(ascii(parts).encode(), digest_size=7).digest()) >> 3


@lru_cache(1000)
def artist_id(name: str) -> int:
    return digest(name.casefold())
