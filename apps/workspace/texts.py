"""Text files as people save them."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from apps.core.errors import RefusedError
from apps.music.encodings import MARKS, encoding_of

MOST_PAGES = 20
MARK, HIGH_BYTES = "\ufeff", bytes(range(128, 256))
FENCED = re.compile(r"\s*```+[\w ]*\n(.*\n)```+", re.DOTALL)


def plain(text: str) -> str:
    return text.removeprefix(MARK).replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Plain, and without the code fence that comes along from a chat or a README."""
    fenced = FENCED.fullmatch((text := plain(text)).rstrip())
    return fenced[1] if fenced else text


def decoded(data: bytes, is_cut: bool = False) -> str | None:
    """With plain line ends and no byte-order mark. None if the bytes are not text. If cut, they may end in mid-letter."""
    if b"\0" in data and data[:2] not in MARKS:
        return None
    decoder = codecs.getincrementaldecoder(encoding_of(data.rstrip(HIGH_BYTES) if is_cut else data))()
    try:
        text = decoder.decode(data, final=not is_cut)
    except UnicodeError:
        return None
    return None if "\0" in text else plain(text)


def encoded(text: str, like: bytes) -> bytes:
    """In the encoding of `like`, with its mark and its usual line ends."""
    old, text = like.decode(encoding := encoding_of(like)), plain(text)
    if 2 * old.count("\r\n") > old.count("\n"):
        text = text.replace("\n", "\r\n")
    try:
        return (MARK + text if old.startswith(MARK) else text).encode(encoding)
    except UnicodeError as error:
        raise RefusedError(f"The file is saved as {encoding}, which cannot hold all of that text: {error}") from None


def text_of(path: Path, most: int) -> str | None:
    """At least the first `most` characters."""
    with path.open("rb") as file:
        data = file.read(4 * most)
    return decoded(data, is_cut=len(data) == 4 * most)


@contextmanager
def pdf_pages(file: IO[bytes], name: str = "That PDF") -> Iterator[Any]:
    from pypdf import PdfReader

    try:
        yield PdfReader(file).pages
    except Exception as error:  # a damaged file raises errors of every kind
        raise RefusedError(f"{name} is damaged or needs a password ({error}).") from None


def pdf_text(file: IO[bytes], first: int = 1, count: int = MOST_PAGES) -> str:
    with pdf_pages(file) as pages:
        numbers = range(first, min(first + min(count, MOST_PAGES), len(pages) + 1))
        shown = [f"[Page {n} of {len(pages)}]\n{pages[n - 1].extract_text().strip() or '(No text.)'}" for n in numbers]
    return "\n\n".join(shown) or f"It has {len(pages)} pages."
