"""Text files as people save them."""

from pathlib import Path

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp932", "cp1252"]


def decoded(data: bytes) -> str | None:
    """With plain line ends and no byte-order mark. None if the bytes are not text."""
    guess = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5).best()
    text = str(guess).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n") if guess is not None else "\0"
    return None if "\0" in text else text


def text_of(path: Path, most: int) -> str | None:
    """At least the first `most` characters."""
    with path.open("rb") as file:
        data = file.read(4 * most)
        return decoded(data + file.readline(4096) if len(data) == 4 * most and b"\0" not in data else data)
