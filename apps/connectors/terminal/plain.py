"""The chat as plain text."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator

import click
from pydantic import ValidationError

from apps.connectors import pipeline, wording
from apps.connectors.pipeline import Incoming
from apps.connectors.terminal.links import Link
from apps.core.errors import EXPECTED
from apps.core.text import storable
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


def meter(used: Json) -> str:
    return f"{used['context_share']:.0%} of the window · {used['tokens']:,} tokens · cost {used['cost']:.3f}"


class Plain:
    """A line in, a turn out. Ctrl+C stops the turn, and at the prompt it leaves."""

    def __init__(self, link: Link, session: int | None) -> None:
        self.link, self.session = link, session
        self.waiting: list[Json] = []

    def run(self) -> None:
        with asyncio.Runner() as runner:
            if self.session:
                runner.run(self._turn(Incoming(session=self.session)))
            while (line := self._read()) not in (None, "/quit"):
                try:
                    runner.run(self._take(line or ""))
                except KeyboardInterrupt:
                    runner.run(self.link.stop(self.session or 0))
                    click.echo("\nStopped.")
                except (*EXPECTED, ValidationError) as error:
                    click.echo(printable(str(error)), err=True)

    def _read(self) -> str | None:
        try:
            return storable(input("> " if sys.stdin.isatty() else "")).strip()
        except EOFError, KeyboardInterrupt:
            return None

    async def _take(self, line: str) -> None:
        if line == "/sessions":
            click.echo(printable("\n".join(f"{each['id']}  {each['title']}" for each in await self.link.sessions())))
        elif self.waiting and self.session and line and not line.startswith("/"):
            await self._turn(wording.response_to(self.waiting[0], line, self.session))
        elif line:
            await self._turn(Incoming(message=line, session=self.session))

    async def _turn(self, incoming: Incoming) -> None:
        speaking, self.waiting = None, []
        async for event in self.link.converse(incoming):
            now = (event["message"], event["attempt"]) if event["type"] == "text" else None
            click.echo(nl=speaking not in (None, now))
            speaking, self.session = now, event.get("session", self.session)
            if event["type"] == "text":
                click.echo(printable(event["text"]), nl=False)
            elif event["type"] == "tool_result":
                click.echo(printable(f"[{event['name']}{' failed' * event['is_error']}] {gist(event['result'])}"))
            elif event["type"] == "done":
                self.waiting = event["waiting"]
                click.echo(printable(wording.question_of(self.waiting[0]) if self.waiting else f"({meter(event)})"))


def gist(text: str) -> str:
    return " ".join(text[:200].split())[:100]
