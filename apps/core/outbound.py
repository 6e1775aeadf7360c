"""The client for addresses that users and models choose. It reaches a private one only where the owner has named it."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpcore2
import httpx2

from apps.core.errors import ForbiddenError, RefusedError

Endpoint = tuple[str, int]
NAT64 = ip_network("64:ff9b::/96")


def parse(address: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL(address.strip())
        if url.scheme in ("http", "https") and url.host and not url.userinfo and 0 <= (url.port or 0) < 2**16:
            return url
    raise RefusedError("Give a whole address that starts with http:// or https:// and holds no password.")


def endpoint(address: str) -> Endpoint:
    url = parse(address)
    return url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if inner := ip.ipv4_mapped or ip.sixtofour or (ip in NAT64 and IPv4Address(ip.packed[-4:])):
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


async def addresses_of(host: str, port: int, trusted: Iterable[str] = ()) -> list[str]:
    """Connect to these, and not to the name, which may resolve to something else the next time."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        raise RefusedError(f"The name {host} could not be found.") from None
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if (host, port) not in map(endpoint, trusted) and not all(map(is_public, addresses)):
        raise ForbiddenError(f"{host}:{port} is a private address. Only the owner can allow one, in Settings.")
    return addresses


class _Checked(httpcore2.AnyIOBackend):
    def __init__(self, trusted: Iterable[str]) -> None:
        self.trusted = list(trusted)

    async def connect_tcp(self, host: str, port: int, *more: Any, **options: Any) -> httpcore2.AsyncNetworkStream:
        *first, last = await addresses_of(host, port, self.trusted)
        for address in first:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await super().connect_tcp(address, port, timeout=4)
        return await super().connect_tcp(last, port, *more, **options)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class _Capped(httpx2.AsyncByteStream):
    """A response's body, unpacked, that ends in a refusal once it is too large."""

    def __init__(self, response: httpx2.Response, host: str, megabytes: int) -> None:
        self.response, self.host, self.megabytes = response, host, megabytes

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async with aclosing(self.response.aiter_bytes()) as pieces:
            async for piece in pieces:
                if (size := size + len(piece)) > self.megabytes * 2**20:
                    raise RefusedError(f"What {self.host} sent is over {self.megabytes} MB.")
                yield piece

    async def aclose(self) -> None:
        await self.response.aclose()


class _Transport(httpx2.AsyncHTTPTransport):
    def __init__(self, trusted: Iterable[str], megabytes: int) -> None:
        super().__init__(verify=_certificates())
        self._pool = httpcore2.AsyncConnectionPool(_certificates(), network_backend=_Checked(trusted))
        self.megabytes = megabytes

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        packed = await super().handle_async_request(request)
        body = _Capped(packed, request.url.host, self.megabytes)
        response = httpx2.Response(
            packed.status_code, headers=packed.headers, stream=body, extensions=packed.extensions
        )
        response.headers.pop("Content-Encoding", None)
        return response


def client(
    trusted: Iterable[str] = (), timeout: float | None = 20, megabytes: int = 10, **options: Any
) -> httpx2.AsyncClient:
    """Checks every connection, so a redirect's too, and the size of every response.

    `trusted` holds the addresses that the owner configured.
    """
    return httpx2.AsyncClient(transport=_Transport(trusted, megabytes), trust_env=False, timeout=timeout, **options)
