"""Signing in to a server. The MCP library runs the flows, and we keep what it stores, sealed."""

import time
from functools import partial

from django.db import transaction
from mcp.client import oauth

from apps.core import live, outbound
from apps.core.secrets import seal, unseal
from apps.skills.models import Grant, McpServer


class Store(oauth.OAuthStore):
    def __init__(self, server: McpServer) -> None:
        self.id, self.purpose = server.pk, f"grant {server.url} "

    async def get(self, key: oauth.StoreKey) -> str | None:
        return await live.in_thread(self._get)(str(key))

    async def compare_and_set(
        self, key: oauth.StoreKey, expected: str | None, value: str | None, ttl: int | None
    ) -> bool:
        return await live.in_thread(self._swap)(str(key), expected, value, ttl)

    def _get(self, key: str) -> str | None:
        row = Grant.objects.filter(server=self.id, key=key).exclude(expires__lt=time.time()).first()
        return unseal(row.sealed, self.purpose + key) if row else None

    @transaction.atomic
    def _swap(self, key: str, expected: str | None, value: str | None, ttl: int | None) -> bool:
        server = McpServer.objects.select_for_update().get(id=self.id)
        if self._get(key) != expected:
            return False
        (server.grants.filter(key=key) | server.grants.filter(expires__lt=time.time())).delete()
        if value is not None:
            server.grants.create(key=key, sealed=seal(value, self.purpose + key), expires=ttl and time.time() + ttl)
        return True


def trusted_by(server: McpServer) -> list[str]:
    return [each for each in (server.url, server.issuer) if each and server.user.is_superuser]


def _app(server: McpServer) -> oauth.OAuthApp:
    client = None
    if server.client_id:
        client = oauth.RegisteredClient(
            issuer=server.issuer, client_id=server.client_id, client_secret=server.key() or None
        )
    is_machine = server.auth == McpServer.Auth.CREDENTIALS
    settings = oauth.ServerSettings(
        client=client,
        issuer=server.issuer or None,
        grant=oauth.client_credentials if is_machine else None,
        scopes=server.scopes.split() or ([] if is_machine else None),
    )
    factory = partial(outbound.client, trusted_by(server))
    return oauth.OAuthApp(
        "ATRI", store=Store(server), server_settings={server.url: settings}, http_client_factory=factory
    )


def auth_for(server: McpServer) -> oauth.UserAuth:
    return _app(server).auth(server.url, user_id=str(server.user_id))


async def begin(server: McpServer, origin: str, session: str) -> str:
    """The address at which the user signs in."""
    back = f"{origin}/api/mcp/servers/{server.pk}/{{issuer_hash}}/callback"
    return (await auth_for(server).start_authorization(session_id=session, redirect_uri=back)).url


async def finish(server: McpServer, callback: str, session: str) -> None:
    await _app(server).finish_authorization(callback, user_id=str(server.user_id), session_id=session)
