"""One request to a provider, through its own SDK."""

import json
import re
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib import import_module
from typing import Any

import httpx2
from pydantic_core import to_json

from apps.agent.models import Provider
from apps.agent.wires import Listener, Reply, Request, StreamError
from apps.core import background
from apps.core.errors import RefusedError
from apps.core.pressure import next_tick, pressure_on_edits
from apps.core.tooling import Json

TIMEOUT = httpx2.Timeout(600, connect=15)
PIECE = 2**16
BRIEF_SECONDS, WAITED_SECONDS, BUSY_REST_SECONDS = 0.5, 0.005, 0.25
TOO_LONG = re.compile(r"context.{0,12}(length|window|size)|prompt is too long|too many tokens|token limit|input length")
NO_CREDIT = re.compile("insufficient.(quota|balance)|credit balance")


class ProviderError(RefusedError):
    """`code` is the HTTP status, or 0 for a connection that failed or broke."""

    def __init__(self, message: str, code: int = 0, wait: float | None = None) -> None:
        super().__init__(message)
        self.code, self.wait = code, wait
        self.is_too_long = code == 413 or (code in (0, 400) and bool(TOO_LONG.search(message.lower())))
        is_passing = code in (0, 408, 409, 429) or code >= 500
        self.may_pass = is_passing and not self.is_too_long and not NO_CREDIT.search(message.lower())


def _wire(provider: Provider) -> Any:
    """Each SDK takes a second or two to import, so that waits for its first use."""
    return import_module(f"apps.agent.wires.{provider.kind}")


@lru_cache(maxsize=16)
def _client(kind: Any, url: str, key: str) -> Any:
    """The key is never empty, or the SDKs would send the environment's to this address."""
    return kind(base_url=url, api_key=key or "none", max_retries=0, timeout=TIMEOUT)


def client_of(provider: Provider) -> Any:
    return _client(_wire(provider).Client, provider.url, provider.key())


@contextmanager
def failing(provider: Provider) -> Iterator[None]:
    sdk = _wire(provider).sdk
    try:
        yield
    except (sdk.APIError, httpx2.HTTPError, json.JSONDecodeError, StreamError) as error:
        cause = str(error).replace(provider.key(), "[key]") if provider.sealed_key else str(error)
        response = getattr(error, "response", None)
        code = response.status_code if response is not None and response.is_error else 0
        wait = _retry_after(response.headers) if response is not None else None
        raise ProviderError(f"{provider} failed: {cause[:1000] or 'no answer'}", code, wait) from None


def _retry_after(headers: httpx2.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


async def _in_batches(events: AsyncIterable[Json]) -> AsyncIterator[Json]:
    """Waking for a token costs several times what reading it does. So under pressure a long reply gathers in its socket."""
    began = asked = time.monotonic()
    async for event in events:
        now = time.monotonic()
        if now - asked > WAITED_SECONDS and now - began > BRIEF_SECONDS and (level := pressure_on_edits()):
            await next_tick(BUSY_REST_SECONDS * level)
        yield event
        asked = time.monotonic()


@dataclass
class _Upload:
    """The SDKs keep a request until its reply ends. This one can be emptied once it is sent."""

    data: bytes

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for start in range(0, len(self.data), PIECE):  # each layer below copies what it is given
            yield self.data[start : start + PIECE]


def _encoded(request: Request) -> bytes:
    body = _wire(request.model.provider).body_of(request) | {"model": request.model.name, "stream": True}
    if request.temperature is not None:
        body["temperature"] = request.temperature
    return to_json(body)  # several times quicker than the SDKs' encoder, on a long chat


def stream(request: Request, listener: Listener, meanwhile: Callable[[], object]) -> Reply:
    """`listener` is called on the background loop, and `meanwhile` on this thread, where it may raise to cancel."""
    provider = request.model.provider
    wire, client = _wire(provider), client_of(provider)
    content, reader = _Upload(_encoded(request)), wire.Reader(listener)

    async def read() -> None:
        options = {"headers": {"Content-Length": str(len(content.data))}}
        # As plain objects: building the SDK's models would cost more than all else that we do with a token.
        events = await client.post(
            wire.PATH,
            content=content,
            options=options,
            cast_to=object,
            stream=True,
            stream_cls=wire.sdk.AsyncStream[object],
        )
        content.data = b""
        async with events:
            async for event in _in_batches(events):
                reader.take(event)

    with failing(provider):
        background.finish(read(), meanwhile)
    if (reply := reader.finish()).stop is None:
        raise ProviderError(f"The reply from {provider} broke off.")
    return reply


def models_of(provider: Provider) -> list[Json]:
    """What a provider lists, with whatever it says of each model's window, sight and prices."""

    async def read() -> list[Json]:
        return [model.to_dict(warnings=False) async for model in client.models.list(timeout=20)]

    client = client_of(provider)
    with failing(provider):
        try:
            return sorted(map(_facts, background.finish(read())), key=lambda facts: facts["name"])
        except AttributeError, KeyError, TypeError:
            raise ProviderError(f"{provider} did not answer with a list of models. Check its address.", 400) from None


def _facts(listed: Json) -> Json:
    prices, inputs = listed.get("pricing") or {}, (listed.get("architecture") or {}).get("input_modalities") or []
    windows = (listed.get(name) for name in ("max_input_tokens", "context_length", "context_window", "max_model_len"))
    names = {"input_price": "prompt", "cached_price": "input_cache_read", "output_price": "completion"}
    return {
        "name": listed["id"].removeprefix("models/"),
        "window": next(filter(None, windows), (listed.get("meta") or {}).get("n_ctx") or 128_000),
        "sees_images": "image" in inputs or bool(re.match(r"claude|gpt-(4o|4\.|[5-9])|(models/)?gemini", listed["id"])),
        **{own: round(float(prices[name]) * 1e6, 6) for own, name in names.items() if float(prices.get(name, -1)) >= 0},
    }
