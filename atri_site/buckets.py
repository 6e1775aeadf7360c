"""Stored files in S3. django-storages would fetch a whole file to read a piece of it, and hosts read in pieces."""

import io
from typing import Any

from botocore.exceptions import ClientError  # type: ignore[import-untyped]
from django.core.files import File
from storages.backends.s3 import S3Storage  # type: ignore[import-untyped]


class Ranges(io.RawIOBase):
    def __init__(self, stored: Any) -> None:
        self.stored, self.size, self.at = stored, stored.content_length, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.at = offset + (0, self.at, self.size)[whence]
        return self.at

    def readall(self) -> bytes:
        return self.read(max(0, self.size - self.at)) or b""

    def readinto(self, buffer: Any) -> int:
        if not (count := max(0, min(len(buffer), self.size - self.at))):
            return 0
        buffer[:count] = self.stored.get(Range=f"bytes={self.at}-{self.at + count - 1}")["Body"].read()
        self.at += count
        return count


class Bucket(S3Storage):
    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        try:
            return File(io.BufferedReader(Ranges(self.bucket.Object(self._normalize_name(name))), 2**22), name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                raise FileNotFoundError(name) from None
            raise
