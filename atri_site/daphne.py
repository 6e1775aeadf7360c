"""daphne, made to wait for slow readers. Otherwise it would hold all of a large download in memory."""

import asyncio
from typing import Any

from daphne.server import Server


class Valve(asyncio.Event):
    """Twisted closes it while its buffer is full."""

    pauseProducing = asyncio.Event.clear
    resumeProducing = stopProducing = asyncio.Event.set


class PatientServer(Server):
    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        is_body = message["type"] == "http.response.body" and getattr(protocol, "channel", None)
        if is_body and message.get("more_body") and not protocol.producer:
            protocol.registerProducer(valve := Valve(), True)
            valve.set()
        elif is_body and not message.get("more_body") and protocol.producer:
            protocol.unregisterProducer()
        await super().handle_reply(protocol, message)
        if is_body and protocol.producer:
            await protocol.producer.wait()
