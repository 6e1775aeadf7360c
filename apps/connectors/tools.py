"""What others add: the tools of MCP servers, and the chat adapters of extensions."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from celery.signals import beat_init
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from apps.connectors.mcp_client import offers
from apps.core import background, registry
from apps.skills.models import McpServer

log = logging.getLogger(__name__)
registry.TOOL_SOURCES.append(offers.tools_of)


@receiver([post_save, post_delete], sender=McpServer)
def disconnect(instance: McpServer, **_: Any) -> None:
    """At once in this process. In others, at its next use or when it is idle."""
    if links := sys.modules.get("apps.connectors.mcp_client.links"):
        background.start(links.close(instance.pk))


async def _keep_running(adapter: Callable[[], Awaitable[None]]) -> None:
    pause = 1
    while True:
        try:
            return await adapter()
        except Exception:
            log.exception("The adapter %s failed, and starts again in %d s", adapter.__name__, pause)
        await asyncio.sleep(pause)
        pause = min(2 * pause, 300)


@beat_init.connect
def start_adapters(**_: Any) -> None:
    """Beside the clock, of which an installation has one. In a server they share the loop that its hints arrive on."""
    loop = getattr(sys.modules.get("daphne.server"), "twisted_loop", None)
    for adapter in registry.ADAPTERS:
        if loop and loop.is_running():
            asyncio.run_coroutine_threadsafe(_keep_running(adapter), loop)
        else:
            background.start(_keep_running(adapter))
