"""Zip files from anywhere. Members are only ever read by name, so none can land outside."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from apps.music.errors import MusicError
from apps.music.song import Opener

MAX_UNPACKED, MAX_MEMBERS, MAX_TEXT = 8 * 2**30, 20_000, 256 * 2**20
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, OverflowError)


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        self.zip = zipfile.ZipFile(file)
        members = [
            member for member in self.zip.infolist() if not member.is_dir() and "__MACOSX" not in member.filename
        ]
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED:
            raise MusicError(f"It unpacks to more than {MAX_UNPACKED // 2**30} GB or {MAX_MEMBERS:,} files.")
        if any(member.flag_bits & 1 for member in members):
            raise MusicError("It is protected by a password.")
        self.members = {_plain(member.filename): member for member in members}

    def opener(self, name: str) -> Opener | None:
        member = self.members.get(_plain(name))
        return partial(self.zip.open, member) if member else None

    def read(self, name: str) -> bytes:
        if not (opener := self.opener(name)):
            raise MusicError(f"It has no {name}.")
        if self.members[_plain(name)].file_size > MAX_TEXT:
            raise MusicError(f"Its {name} is larger than {MAX_TEXT // 2**20} MB.")
        with opener() as file:
            return file.read()


def _plain(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").lower()


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise MusicError("It is nested too deeply.") from None
    except DAMAGE as error:
        raise MusicError(f"It is damaged, cut off, or not a zip file ({error}).") from None


def pack(archive: zipfile.ZipFile, name: str, content: Opener | str) -> None:
    """Text is compressed. Sound would gain little."""
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_DEFLATED if isinstance(content, str) else zipfile.ZIP_STORED
    member.external_attr = 0o644 << 16
    with io.BytesIO(content.encode()) if isinstance(content, str) else content() as source:
        member.file_size = source.seek(0, io.SEEK_END)
        source.seek(0)
        with archive.open(member, "w") as target:
            shutil.copyfileobj(source, target, 2**20)
