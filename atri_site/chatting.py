"""`atri chat`."""

import sys

import click


@click.command()
@click.option("--print", "prompt", required=True, help="Run one turn and print the reply. - reads the standard input.")
@click.option("--session", type=click.IntRange(1, 2**31 - 1), help="Go on in an earlier chat.")
def chat(prompt: str, session: int | None) -> None:
    """Talk to the agent in the terminal."""
    import asyncio

    from atri_site import database

    database.prepare()
    from apps.connectors.terminal.plain import print_turn
    from atri_site.commands import chat_link, leave

    leave(not asyncio.run(print_turn(chat_link(), sys.stdin.read() if prompt == "-" else prompt, session)))
