"""A song's cover and lyrics. They stay in and beside its file, and are read when they are shown."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from mutagen import MutagenError
from PIL import Image

from apps.core.errors import MissingError
from apps.library.files import lyrics, tags
from apps.library.files.listing import list_directory, stem
from apps.library.files.words import read_text
from apps.library.models import Song

UNREADABLE = (OSError, ValueError, MutagenError, Image.DecompressionBombError)


def _pictures(path: Path) -> Iterator[Path | io.BytesIO]:
    with suppress(*UNREADABLE), path.open("rb") as file:
        if embedded := tags.picture_of(tags.load(file, path.name), file):
            yield io.BytesIO(embedded)
    with suppress(OSError):
        if beside := list_directory(str(path.parent)).cover:
            yield path.with_name(beside)


@lru_cache(500)
def cover(path: Path, stamp: int, size: int) -> bytes:
    """As a JPEG of at most `size` pixels each way."""
    for picture in _pictures(path):
        with suppress(*UNREADABLE), Image.open(picture, formats=["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"]) as image:
            image.thumbnail((size, size))
            image.convert("RGB").save(made := io.BytesIO(), "JPEG", quality=88)
            return made.getvalue()
    raise MissingError("That song has no cover that can be shown.")


def lyrics_of(song: Song) -> list[lyrics.Line]:
    """Timed ones if there are any, and those beside the file before those in it."""
    path, texts = song.path, []
    with suppress(OSError):
        if beside := list_directory(str(path.parent)).lyrics.get(stem(path.name)):
            texts.append(read_text(path.with_name(beside)))
    with suppress(*UNREADABLE), path.open("rb") as file:
        found = tags.tags_of(tags.load(file, path.name), file)
        texts += [*found.get("syncedlyrics", []), *found.get("lyrics", [])]
    lines = min(filter(None, map(lyrics.parse, texts)), key=lambda each: each[0].time is None, default=[])
    if not song.part:
        return lines
    timed = ((line.time - song.start, line.text) for line in lines if line.time is not None)
    return [lyrics.Line(time, text) for time, text in timed if 0 <= time < song.seconds]
