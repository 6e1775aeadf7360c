"""The data folder, and the private files in it. Needs no Django."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

BUILT = Path(__file__).parent / "built"


def data_dir() -> Path:
    path = Path(os.environ.get("ATRI_DATA_DIR") or platformdirs.user_data_path("atri", False)).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and readable by this user alone."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False, encoding="utf-8") as file:
        file.write(text)
    Path(file.name).replace(path)


def secret_key() -> str:
    path = data_dir() / "secret.key"
    with FileLock(data_dir() / "secret.lock"):
        if not path.exists():
            write_private(path, secrets.token_urlsafe(50))
    return path.read_text().strip()
