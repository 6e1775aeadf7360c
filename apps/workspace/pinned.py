"""Files reached without following any link, so that a command which swaps a folder for one cannot lead us outside."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from apps.core.errors import RefusedError

NO_LINK = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)  # nor a wait on a pipe


class Pinned(Path):
    """A resolved path. If a part of it has become a link since, using it raises OSError."""

    @contextmanager
    def place(self, makes_folders: bool = False) -> Iterator[tuple[int | None, str]]:
        """Its folder's descriptor and its name there. Windows has neither those nor a sandbox."""
        if os.open not in os.supports_dir_fd:
            if makes_folders:
                self.parent.mkdir(parents=True, exist_ok=True)
            yield None, str(self)
            return
        flags = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | NO_LINK
        folder = os.open("/", flags)
        try:
            for part in self.parts[1:-1]:
                if makes_folders:
                    with suppress(FileExistsError):
                        os.mkdir(part, dir_fd=folder)
                folder, outer = os.open(part, flags, dir_fd=folder), folder
                os.close(outer)
            yield folder, self.name
        finally:
            os.close(folder)

    def open(self, mode: str = "rb", **options: Any) -> IO[Any]:  # type: ignore[override]
        with self.place() as (folder, name):

            def opener(_: str, flags: int) -> int:
                return os.open(name, flags | NO_LINK, 0o666, dir_fd=folder)

            file = open(name, mode, opener=opener, **options)  # noqa: SIM115
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            file.close()
            raise RefusedError(f'"{self.name}" is not an ordinary file.')
        return file

    def store(self, content: IO[bytes]) -> None:
        """Whole or not at all. A file that was there keeps its permissions."""
        with self.place(makes_folders=True) as (folder, name):
            temporary = self.with_name(f".atri-{secrets.token_hex(6)}")
            own = name.removesuffix(self.name) + temporary.name
            try:
                with temporary.open("xb") as file:
                    shutil.copyfileobj(content, file)
                    with suppress(FileNotFoundError, AttributeError):
                        os.fchmod(file.fileno(), os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode & 0o777)
                os.replace(own, name, src_dir_fd=folder, dst_dir_fd=folder)
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(own, dir_fd=folder)

    def remove(self) -> None:
        with self.place() as (folder, name):
            if stat.S_ISDIR(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode):
                shutil.rmtree(name, dir_fd=folder)
            else:
                os.unlink(name, dir_fd=folder)

    def move(self, target: Pinned) -> None:  # type: ignore[override]
        with self.place() as (folder, name), target.place(makes_folders=True) as (new_folder, new_name):
            os.rename(name, new_name, src_dir_fd=folder, dst_dir_fd=new_folder)

    def entries(self) -> list[tuple[str, os.stat_result]]:
        """Of a folder, by name. A link is described as itself."""
        with (self / "any").place() as (folder, _):
            readable = self if folder is None else os.open(".", os.O_RDONLY, dir_fd=folder)
            try:
                with os.scandir(readable) as found:
                    return sorted((entry.name, entry.stat(follow_symlinks=False)) for entry in found)
            finally:
                if isinstance(readable, int):
                    os.close(readable)
