"""The network of a command that was allowed one: an HTTP proxy that refuses private addresses, such as our database's."""

import asyncio
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from apps.core import background, outbound
from apps.core.errors import RefusedError
from apps.workspace import sandbox
from apps.workspace.models import WebSettings


async def _copy(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(2**16):
            target.write(data)
            await target.drain()
    target.close()


async def _connect(host: str, port: int, trusted: list[str]) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    for address in await outbound.addresses_of(host, port, trusted):
        with suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port), 10)
    raise RefusedError(f"{host}:{port} could not be reached.")


async def _serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, trusted: list[str]) -> None:
    try:
        method, target, rest = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)
        address = "https://" * (method == b"CONNECT") + target.decode()
        far_reader, far_writer = await _connect(*outbound.endpoint(address), trusted)
    except (RefusedError, OSError, EOFError, ValueError, asyncio.LimitOverrunError) as error:
        writer.write(f"HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n{error}\n".encode())
        return writer.close()
    if method == b"CONNECT":
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
    else:  # one request to a connection, as the next may be for another host
        rest = re.sub(rb"(?im)^(proxy-)?connection:.*\n", b"", rest)[:-2] + b"Connection: close\r\n\r\n"
        far_writer.write(b" ".join([method, outbound.parse(address).raw_path, rest]))
    await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


@contextmanager
def opened(is_wanted: bool) -> Iterator[str | int]:
    """Where it listens, for `sandbox.launch`."""
    if not (is_wanted and sandbox.kind()):
        yield 0
        return
    trusted = WebSettings.current().trusted

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await _serve(reader, writer, trusted)

    async def close() -> None:
        server.close()

    with tempfile.TemporaryDirectory() as folder:
        if sandbox.kind() == "bubblewrap":
            server = background.finish(asyncio.start_unix_server(serve, f"{folder}/gateway"))
        else:
            server = background.finish(asyncio.start_server(serve, "127.0.0.1", 0))
        try:
            name = server.sockets[0].getsockname()
            yield name if isinstance(name, str) else name[1]
        finally:
            background.finish(close())
