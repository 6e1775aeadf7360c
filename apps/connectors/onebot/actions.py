"""Calling a OneBot client's API."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from apps.core.errors import RefusedError
from apps.core.tooling import Json

SECONDS = 60


class Actions:
    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self.send = send
        self.pending: dict[str, asyncio.Future[Json]] = {}

    async def call(self, action: str, **params: Any) -> Json:
        answer = self.pending[echo := uuid4().hex] = asyncio.get_running_loop().create_future()
        try:
            await self.send(json.dumps({"action": action, "params": params, "echo": echo}))
            response = await asyncio.wait_for(answer, SECONDS)
        except TimeoutError:
            raise RefusedError(f"The OneBot client did not answer {action}.") from None
        finally:
            del self.pending[echo]
        if response.get("status") == "failed":
            cause = response.get("wording") or response.get("message") or response.get("retcode")
            raise RefusedError(f"The OneBot client refused {action}: {str(cause)[:200]}")
        return data if isinstance(data := response.get("data"), dict) else {}

    def hear(self, response: Json) -> None:
        with suppress(KeyError, asyncio.InvalidStateError):
            self.pending[str(response["echo"])].set_result(response)

    async def post(self, sender: str, group: str, *message: Json) -> None:
        """Always as an array, so that nothing in a text is read as a CQ code."""
        if group:
            await self.call("send_group_msg", group_id=int(group), message=message)
        else:
            await self.call("send_private_msg", user_id=int(sender), message=message)
