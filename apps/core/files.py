import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")  # the endings of those that models can see


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".atri-{secrets.token_hex(6)}{path.suffix}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def file_name(text: str) -> str:
    """A user's text as one harmless part of a file name, on any system."""
    return re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]+', " ", text)[:60].strip(" .") or "Untitled"


def whole_file_name(name: str) -> str:
    """The same, keeping its ending."""
    return file_name(Path(name).stem) + file_name(f"x{Path(name).suffix}")[1:]
