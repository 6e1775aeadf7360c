"""The text of music files: its old encodings, its folded form for searching, and digests."""

import codecs
import hashlib
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

MOST_BYTES = 2**20
_MARKS = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
# Western words have accented letters among plain ones. Other scripts have runs of high bytes, or pairs that stand alone.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|(?<![a-zA-Z\x80-\xff])[\x81-\xfe][\xa1-\xfe](?![a-zA-Z])|(?:[\x81-\x83].){3}"
)
_EVERYDAY_HANZI = re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]")
_PAIR = re.compile(rb"[\x80-\xff].?", re.DOTALL)


def encoding_of(data: bytes) -> str:
    """Of text that does not say. A tag is too short for a general detector, so the likely cases come first."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.decode(errors="ignore").encode() == data:
        return "utf-8-sig"
    if not _NOT_WESTERN.search(data):
        return "cp1252"
    pairs = _PAIR.findall(data)
    if sum(bool(_EVERYDAY_HANZI.match(pair)) for pair in pairs) > 0.7 * len(pairs):
        return "gb18030"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["cp1251", "cp932", "gb18030", "big5"]).best()
    return best.encoding if best else "cp1252"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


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
