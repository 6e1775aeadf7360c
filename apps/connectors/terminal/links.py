"""How the terminal client reaches its chats: over a server's chat API, or straight through the database."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any

import httpx2

from apps.accounts.models import User
from apps.agent import events, turns
from apps.agent.models import Chat
from apps.connectors import pipeline
from apps.connectors.chat_api import TransportKey, press
from apps.connectors.pipeline import Incoming
from apps.core import registry
from apps.core.errors import RefusedError
from apps.core.live import in_thread
from apps.core.tooling import Json


class Remote:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.headers = url.rstrip("/"), {"Authorization": f"Bearer {token}"}
        self.trust = httpx2.create_ssl_context()  # heeds SSL_CERT_FILE, which goes with the proxies otherwise

    async def _lines(self, method: str, path: str, body: Json | None = None) -> AsyncIterator[Any]:
        try:
            async with (
                httpx2.AsyncClient(
                    headers=self.headers, timeout=httpx2.Timeout(None, connect=10), verify=self.trust, trust_env=False
                ) as http,
                http.stream(method, f"{self.url}/api{path}", json=body) as response,
            ):
                if response.status_code == 401:
                    raise RefusedError(f"{self.url} does not know that token. Make one under Settings, Tokens.")
                if not response.is_success:
                    await response.aread()
                    is_ours = "json" in response.headers.get("Content-Type", "")
                    raise RefusedError(
                        response.json()["detail"] if is_ours else f"{self.url}: error {response.status_code}."
                    )
                rest = b""
                async for piece in response.aiter_bytes():
                    *lines, rest = (rest + piece).split(b"\n")
                    for line in lines:
                        yield json.loads(line)
                yield json.loads(rest) if rest else None
        except json.JSONDecodeError:
            raise RefusedError(f"{self.url} does not answer as ATRI does.") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeEncodeError) as error:
            raise RefusedError(f"{self.url} cannot be reached: {error}") from None

    async def converse(self, incoming: Incoming) -> AsyncGenerator[Json]:
        async for event in self._lines("POST", "/chat/stream", incoming.model_dump()):
            if event:
                yield event

    async def _one(self, method: str, path: str, body: Json | None = None) -> Any:
        return [each async for each in self._lines(method, path, body)].pop()

    async def sessions(self) -> list[Json]:
        return await self._one("GET", "/sessions")

    async def read(self, session: int) -> Json:
        return await self._one("GET", f"/sessions/{session}")

    async def commands(self) -> list[str]:
        return list((await self._one("GET", "/chat/offer"))["commands"])

    async def stop(self, session: int) -> None:
        await self._one("POST", f"/sessions/{session}/stop")

    async def press(self, key: TransportKey) -> None:
        await self._one("POST", "/chat/transport", key.model_dump())


class Local:
    """As the owner. A worker must run in this process."""

    def __init__(self) -> None:
        self.owner = User.owner()

    async def converse(self, incoming: Incoming) -> AsyncGenerator[Json]:
        chat, since = await in_thread(pipeline.deliver)(self.owner, incoming, channel="api")
        async for event in pipeline.follow(chat, since, incoming.response):
            yield event

    @in_thread
    def sessions(self) -> list[Any]:
        return list(Chat.objects.visible_to(self.owner).filter(parent=None).values("id", "title")[:200])

    @in_thread
    def read(self, session: int) -> Json:
        chat = Chat.objects.open(self.owner, session)
        return events.update_of(chat, list(chat.messages.filter(set_aside=False).reverse()[:60])[::-1])

    @in_thread
    def commands(self) -> list[str]:
        return list(registry.commands_of(self.owner))

    @in_thread
    def press(self, key: TransportKey) -> None:
        press(self.owner, key)

    @in_thread
    def stop(self, session: int) -> None:
        turns.stop(Chat.objects.open(self.owner, session))


Link = Remote | Local
