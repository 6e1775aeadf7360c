"""Sending a file, or a range of it, without holding it in memory."""

import re
from collections.abc import AsyncIterator, Callable
from typing import IO

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

PIECE = 2**18
# Whatever a user's file holds, it runs no script and loads nothing.
INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cache-Control": "private, no-store",
    "Accept-Ranges": "bytes",
}


def ranged(
    request: HttpRequest, size: int, read: Callable[[int, int], bytes], kind: str, close: Callable[[], object]
) -> HttpResponseBase:
    """`read` takes a place and a count."""
    start, end = 0, size
    if (asked := re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("Range", ""))) and any(
        asked.groups()
    ):
        start = int(asked[1]) if asked[1] else max(0, size - int(asked[2]))
        end = min(size, int(asked[2]) + 1) if all(asked.groups()) else size
        if start >= end:
            close()
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})

    async def pieces() -> AsyncIterator[bytes]:
        try:
            for at in range(start, end, PIECE):
                yield await sync_to_async(read, thread_sensitive=False)(at, min(PIECE, end - at))
        finally:
            close()

    response = StreamingHttpResponse(pieces(), content_type=kind, headers=INERT | {"Content-Length": str(end - start)})
    if asked and any(asked.groups()):
        response.status_code, response["Content-Range"] = 206, f"bytes {start}-{end - 1}/{size}"
    return response


def send(
    request: HttpRequest, file: IO[bytes], kind: str = "application/octet-stream", save_as: str = ""
) -> HttpResponseBase:
    def read(at: int, count: int) -> bytes:
        file.seek(at)
        return file.read(count)

    file.seek(0, 2)
    response = ranged(request, file.tell(), read, kind, file.close)
    if save_as:
        response["Content-Disposition"] = content_disposition_header(True, save_as) or ""
    return response
