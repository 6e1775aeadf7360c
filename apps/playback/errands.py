"""Asking a host for one-off work, from a thread."""

import asyncio
from collections.abc import Callable, Generator, Sequence
from typing import Any

import msgpack
from channels.layers import get_channel_layer

from apps.core import crud, live
from apps.core.errors import RefusedError
from apps.core.jobs import Working
from apps.playback.models import Host

PATIENCE = 90  # seconds without a word


def find(host: Host) -> str | None:
    """The channel of a host that is ready."""
    answer = live.ask(host, {"type": "roll.call"})
    return answer["host"] if answer else None


def run(
    host: Host, name: str, progress: Callable[[float], None], trusted: Sequence[str] = (), **arguments: Any
) -> Generator[Any]:
    if not (channel := find(host)):
        raise RefusedError(f"{host.name} is not connected.")
    layer, stream = get_channel_layer(), msgpack.Unpacker(max_buffer_size=2**30)
    own = live.on_loop(layer.new_channel()).result()

    def send(message: dict[str, Any] | None) -> None:
        live.on_loop(
            layer.send(channel, {"type": "listener.data", "listener": own, "data": message and msgpack.packb(message)})
        ).result()

    send({"type": "errand", "name": name, "arguments": arguments, "trusted": trusted, "has_plugins": True})
    try:
        while (data := live.on_loop(asyncio.wait_for(layer.receive(own), PATIENCE)).result()["data"]) is not None:
            send({"type": "credit"})
            stream.feed(data)
            for kind, value in stream:
                if kind == "end":
                    return
                if kind == "error":
                    raise RefusedError(value)
                if kind == "progress":
                    progress(value)
                else:
                    yield value
        raise TimeoutError
    except TimeoutError:
        raise RefusedError(f"{host.name} stopped answering.") from None
    finally:
        send(None)
        live.on_loop(live.let_go(own, 1))


def result(host: Host, name: str, progress: Callable[[float], None] = lambda share: None, **arguments: Any) -> Any:
    return list(run(host, name, progress, **arguments))[-1]


def scan(work: Working, host: int) -> list[str]:
    own = crud.find(Host.objects.filter(user=work.user), host)
    own.scanned = result(own, "scan", work.progress, folders=own.folders)
    own.save(update_fields=["scanned"])
    own.announce()
    return [f"Found {len(own.plugins)} plugins."]
