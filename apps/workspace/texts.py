"""Text files as people save them."""

import codecs
from contextlib import suppress
from pathlib import Path
from typing import IO

import charset_normalizer

from apps.core.errors import RefusedError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp932", "cp1252"]
MOST_PAGES = 20


def _encoding(data: bytes) -> str | None:
    with suppress(UnicodeError):
        data.decode()  # a guess would turn down text that is mostly signs, and an edit must not garble it
        return "utf_8"
    guess = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5).best()
    return guess.encoding if guess is not None else None


def plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decoded(data: bytes) -> str | None:
    """With plain line ends and no byte-order mark. None if the bytes are not text."""
    text = plain(data.decode(encoding, "replace")) if (encoding := _encoding(data)) else "\0"
    return None if "\0" in text else text


def encoded(text: str, like: bytes) -> bytes:
    """In the encoding of `like`, with its mark and its usual line ends."""
    encoding = _encoding(like) or "utf_8"
    old, text = like.decode(encoding, "replace"), plain(text)
    if 2 * old.count("\r\n") > old.count("\n"):
        text = text.replace("\n", "\r\n")
    try:
        return codecs.BOM_UTF8 * like.startswith(codecs.BOM_UTF8) + text.encode(encoding)
    except UnicodeError as error:
        raise RefusedError(f"The file is saved as {encoding}, which cannot hold all of that text: {error}") from None


def text_of(path: Path, most: int) -> str | None:
    """At least the first `most` characters."""
    with path.open("rb") as file:
        data = file.read(4 * most)
        return decoded(data + file.readline(4096) if len(data) == 4 * most and b"\0" not in data else data)


def pdf_text(file: IO[bytes], first: int = 1, count: int = MOST_PAGES) -> str:
    from pypdf import PdfReader

    try:
        pages = PdfReader(file).pages
        numbers = range(first, min(first + min(count, MOST_PAGES), len(pages) + 1))
        shown = [f"[Page {n} of {len(pages)}]\n{pages[n - 1].extract_text().strip() or '(No text.)'}" for n in numbers]
    except Exception as error:  # a damaged file raises errors of every kind
        raise RefusedError(f"That PDF is damaged or needs a password ({error}).") from None
    return "\n\n".join(shown) or f"It has {len(pages)} pages."
