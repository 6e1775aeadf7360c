"""A host's life: it dials a server, works for that server's listeners, and dials again when the line drops."""

import gc
import ssl
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import msgpack
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from audio_host.devices.playing import OnCard
from audio_host.devices.settings import Settings
from audio_host.errands import Errand
from audio_host.errors import SoundError
from audio_host.library import Library
from audio_host.playback import Line, Message, Playback
from audio_host.plugins import scanning
from audio_host.plugins.rack import Allowed
from audio_host.streaming import Streamed
from audio_host.warmup import warm_up

UPLOAD_TRIES = 300


class Server:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.headers = url.rstrip("/"), {"Authorization": f"Bearer {token}"}

    @cached_property
    def trust(self) -> ssl.SSLContext:
        """The system's authorities or those of SSL_CERT_FILE, for the socket and for files alike."""
        import httpx2

        return httpx2.create_ssl_context()

    @cached_property
    def http(self) -> Any:
        import httpx2

        base = f"{self.url}/api/host/"
        return httpx2.Client(base_url=base, headers=self.headers, verify=self.trust, trust_env=False, timeout=60)

    def _request(self, method: str, route: str, **options: Any) -> Any:
        import httpx2

        try:
            return self.http.request(method, route, **options)
        except httpx2.HTTPError as error:
            raise OSError(error) from None

    def fetch(self, hash: str) -> Iterator[bytes]:
        start = 0
        while (answer := self._request("GET", f"files/{hash}", params={"start": start})).is_success and answer.content:
            start += len(answer.content)
            yield answer.content
        if not answer.is_success:
            raise (
                FileNotFoundError
                if answer.status_code == 404
                else OSError(f"the server answered {answer.status_code}.")
            )

    def upload(self, route: str, data: bytes, **arguments: Any) -> None:
        """Tries for some minutes, as the server may be restarting."""
        for _ in range(UPLOAD_TRIES):
            with suppress(OSError):
                if (answer := self._request("POST", route, content=data, params=arguments)).is_success:
                    return
                if answer.is_client_error:
                    raise SoundError(answer.json()["detail"])
            time.sleep(1)
        raise SoundError("The server could not be reached.")

    def work(self, send: Callable[[bytes], None], order: Message) -> Playback | Errand:
        library = Library(self.fetch, allowed=Allowed())
        if order.get("has_plugins"):
            library.allowed.plugins = scanning.plugins_in(scanning.scanned(library.cache))
        if order["type"] == "errand":
            return Errand(send, library, order)
        line = Line(lambda message: send(msgpack.packb(message)), library, self.upload)
        return OnCard(line, Settings.model_validate(order["card"])) if order["card"] is not None else Streamed(line)


def serve(socket: ClientConnection, server: Server) -> None:
    def send(**message: Any) -> None:
        with suppress(ConnectionClosed):
            socket.send(msgpack.packb(message))

    def answer(listener: str, data: bytes) -> None:
        send(listener=listener, data=data)

    warm_up(lambda share: send(status={"state": "compiling", "progress": share}))
    gc.freeze()
    send(status={"state": "ready"})
    works, stream = dict[str, Playback | Errand](), msgpack.Unpacker(max_buffer_size=2**30)
    try:
        for piece in socket:
            stream.feed(piece)
            for each in stream:
                listener, message = (
                    each["listener"],
                    each["data"] and msgpack.unpackb(each["data"], strict_map_key=False),
                )
                if message and message["type"] in ("open", "errand"):
                    works[listener] = server.work(partial(answer, listener), message)
                elif message and listener in works:
                    works[listener].handle(message)
                elif listener in works:
                    works.pop(listener).close()
    finally:
        for work in works.values():
            work.close()


def dial(url: str, token: str, tell: Callable[[str], None]) -> None:
    """Returns only if the server refuses the token."""
    server, was_up = Server(url, token), True
    sys.setswitchinterval(0.001)
    address = f"ws{server.url.removeprefix('http')}/ws/host"
    trust = server.trust if address.startswith("wss") else None
    while True:
        try:
            with connect(
                address, ssl=trust, additional_headers=server.headers, max_size=None, compression=None, proxy=None
            ) as socket:
                tell(f"Connected to {server.url}.")
                was_up = True
                serve(socket, server)
        except (OSError, WebSocketException) as error:
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                return
            if was_up:
                tell(f"No connection ({error}). Trying again.")
            was_up = False
        time.sleep(0.5)
