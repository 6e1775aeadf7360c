"""Every socket passes through here. Other sites' pages are refused, and a socket ends with its login or token."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Any

from django.db import Error
from django.db.models.functions import Now

from apps.accounts.auth import bearer_of
from apps.accounts.models import Login, Token
from apps.core.live import REFUSED, in_thread, is_same_origin, use_this_loop
from apps.core.prepared import among, prepared

log = logging.getLogger(__name__)
WATCH_SECONDS = 0.25
_tokens = prepared(lambda *ids: Token.objects.filter(id__in=ids, user__is_active=True).values_list("id"))
_logins = prepared(
    lambda *keys: Login.objects.filter(pk__in=keys, expire_date__gt=Now(), user__is_active=True).values_list("pk")
)


def is_signed_in(scope: dict[str, Any]) -> bool:
    """Still, for what may not be done even in the moment before the socket closes."""
    return bool(_logins(scope["session"].session_key))


@dataclass(eq=False)
class Pass:
    """What an open socket was let in with: a login's key, or a token's id."""

    key: str | int
    send: Any
    is_void: bool = False

    async def forward(self, message: dict[str, Any]) -> None:
        if not self.is_void:
            await self.send(message)


class Gate:
    def __init__(self, inner: Any) -> None:
        self.inner, self.passes = inner, set[Pass]()
        self.watcher: asyncio.Task[None] | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        use_this_loop()
        if scope["user"].is_authenticated and not is_same_origin(scope):
            return await send({"type": "websocket.close", "code": REFUSED})
        secret = bearer_of(scope)
        token = await in_thread(Token.find)(secret, *Token.Kind) if secret else None
        keys = [
            *([token.id] if token else []),
            *([scope["session"].session_key] if scope["user"].is_authenticated else []),
        ]
        if not keys:
            return await self.inner(scope, receive, send)
        self.passes.add(own := Pass(keys[0], send))
        if not self.watcher or self.watcher.done():
            self.watcher = asyncio.create_task(self._watch())
        try:
            await self.inner(scope, receive, own.forward)
        finally:
            self.passes.discard(own)

    async def _watch(self) -> None:
        while passes := [each for each in self.passes if not each.is_void]:
            try:
                valid = await in_thread(self._still_valid)({each.key for each in passes})
                for each in passes:
                    if each.key not in valid and each in self.passes:
                        each.is_void = True
                        await each.send({"type": "websocket.close", "code": REFUSED})
            except Error as error:
                log.warning("The database did not answer: %s", error)
            await asyncio.sleep(WATCH_SECONDS)

    def _still_valid(self, keys: set[str | int]) -> set[str | int]:
        ids = {key for key in keys if isinstance(key, int)}
        return {key for (key,) in among(_tokens, any_of=ids) + among(_logins, any_of=keys - ids)}
