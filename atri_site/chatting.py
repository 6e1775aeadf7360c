"""`atri chat`."""

import sys

import click


@click.command()
@click.option("--print", "prompt", help="Run one turn and print the reply. - reads the standard input.")
@click.option("--session", type=click.IntRange(1, 2**31 - 1), help="Go on in an earlier chat.")
@click.option("--no-tui", is_flag=True, help="Plain text, a line at a time.")
@click.option("--url", envvar="ATRI_SERVER", show_envvar=True, help="Another machine's ATRI.")
@click.option("--token", envvar="ATRI_TOKEN", show_envvar=True, help="A personal token for it.")
def chat(prompt: str | None, session: int | None, no_tui: bool, url: str | None, token: str | None) -> None:
    """Talk to the agent in the terminal."""
    import asyncio

    import django

    from atri_site import database

    if url and not token:
        raise click.UsageError(
            "--url needs a personal token, in ATRI_TOKEN or --token. Make one under Settings, Tokens."
        )
    (django.setup if url else database.prepare)()
    from apps.connectors.terminal.links import Remote
    from apps.connectors.terminal.plain import Plain, print_turn
    from atri_site.commands import chat_link, leave

    link = Remote(url, token.strip()) if url and token else chat_link(with_clock=prompt is None)
    if prompt is not None:
        leave(not asyncio.run(print_turn(link, sys.stdin.read() if prompt == "-" else prompt, session)))
    if no_tui or not (sys.stdin.isatty() and sys.stdout.isatty()):
        Plain(link, session).run()
        leave(0)
    from apps.connectors.terminal.screen import ChatApp

    (app := ChatApp(link, session)).run()
    leave(app.return_code or 0)
