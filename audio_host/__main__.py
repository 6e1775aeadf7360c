"""The audio host: dials a server, and plays for that server's listeners."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import msgpack
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from audio_host.library import Library
from audio_host.playback import Playback
from audio_host.warmup import warm_up


def serve(socket: ClientConnection, library: Library) -> None:
    def send(**message: Any) -> None:
        with suppress(ConnectionClosed):
            socket.send(msgpack.packb(message))

    def answer(listener: str, message: dict[str, Any]) -> None:
        send(listener=listener, data=msgpack.packb(message))

    warm_up(lambda share: send(status={"state": "compiling", "progress": share}))
    gc.freeze()
    send(status={"state": "ready"})
    playbacks: dict[str, Playback] = {}
    try:
        for message in _messages(socket):
            listener = message["listener"]
            if message["data"]:
                if listener not in playbacks:
                    playbacks[listener] = Playback(partial(answer, listener), library)
                playbacks[listener].handle(msgpack.unpackb(message["data"]))
            elif listener in playbacks:
                playbacks.pop(listener).close()
    finally:
        for playback in playbacks.values():
            playback.close()


def _messages(socket: ClientConnection) -> Iterator[dict[str, Any]]:
    stream = msgpack.Unpacker(max_buffer_size=2**30)
    for piece in socket:
        stream.feed(piece)
        yield from stream


def fetch(server: str, headers: dict[str, str], hash: str) -> Iterator[bytes]:
    """In pieces, because the server cannot tell how fast we read."""
    import httpx2

    with httpx2.Client(headers=headers, trust_env=False, timeout=60) as client:
        start = 0
        try:
            while (
                piece := client.get(f"{server}/api/host/files/{hash}", params={"start": start})
                .raise_for_status()
                .content
            ):
                start += len(piece)
                yield piece
        except httpx2.HTTPError as error:
            raise OSError(error) from None


def end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def main(server: str, token: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the server ends us in good order
    threading.Thread(target=end_with_parent, daemon=True).start()
    sys.setswitchinterval(0.001)
    url, headers = f"ws{server.removeprefix('http')}/ws/host", {"Authorization": f"Bearer {token}"}
    while True:
        with (
            suppress(OSError, WebSocketException),
            connect(url, additional_headers=headers, max_size=None, compression=None, proxy=None) as socket,
        ):
            serve(socket, Library(partial(fetch, server, headers)))
        time.sleep(0.5)


if __name__ == "__main__":
    main(sys.argv[1], os.environ["ATRI_HOST_TOKEN"])
