"""The chat as plain text."""

import asyncio
import re
from collections.abc import AsyncIterator

import click

from apps.connectors import pipeline
from apps.connectors.pipeline import Incoming
from apps.connectors.terminal.links import Link
from apps.core.tooling import Json

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A model's words must not steer the terminal."""
    return CONTROL.sub("", text)


async def print_turn(link: Link, prompt: str, session: int | None) -> bool:
    """One turn, and its reply on the standard output. Returns whether it ended well."""

    async def noting() -> AsyncIterator[Json]:
        nonlocal session
        async for event in link.converse(Incoming(message=prompt, session=session)):
            session = event.get("session", session)
            yield event

    try:
        outcome = await pipeline.gather(noting())
    except asyncio.CancelledError:
        await link.stop(session or 0)
        raise
    click.echo(printable(outcome["reply"]), err=outcome["status"] == "failed")
    for waiting in outcome["waiting"]:
        click.echo(
            f"The turn waits for you about {waiting['name']}. Answer with: atri chat --session {session}", err=True
        )
    return outcome["status"] == "done"
