"""The commands for whoever looks after an installation."""

import os
import signal
from pathlib import Path

import click

from atri_site import tuning

QUEUES = ("agent", "renders", "scans")
PARTS = ("database", "storage", "broker", "workers", "host", "devices", "sandbox", "providers")
with_queues = click.option(
    "--queue", "queues", multiple=True, type=click.Choice(QUEUES), help="May be repeated. Default: all."
)


@click.command()
@with_queues
@click.option("--threads", type=click.IntRange(1, 64), help="Default: 32 with the queue agent, else one for each core.")
def worker(queues: tuple[str, ...], threads: int | None) -> None:
    """Take agents' turns, renders and scans from Redis."""
    tuning.go_last()
    tuning.keep_heap_small()
    from django.conf import settings

    from atri_site import database
    from atri_site.worker import THREADS, work

    if not settings.REDIS_URL:
        raise click.ClickException("A separate worker needs REDIS_URL. Without it, `atri` has its own.")
    database.prepare()
    from atri_site.commands import leave

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: leave(0))
    click.echo(f"Working on: {', '.join(queues := queues or QUEUES)}.")
    work("agent" in queues, queues, threads or (THREADS if "agent" in queues else os.cpu_count() or 1))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write everything to a zip, as of one moment. ATRI may be running."""
    from atri_site import backups

    click.echo("\n".join(backups.back_up(file)))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill a fresh installation from a backup, on either kind of database."""
    from atri_site import backups, runtime

    with runtime.sole_server():
        click.echo("\n".join(backups.restore(file)))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS), metavar="[PARTS]...")
@with_queues
def doctor(parts: tuple[str, ...], queues: tuple[str, ...]) -> None:
    """Check each part, or those named, and say how to mend it."""
    from atri_site.doctor import examine

    raise SystemExit(0 if examine(parts, queues) else 1)


@click.command()
def password() -> None:
    """Print a one-time link with which the owner chooses a new password."""
    from django.conf import settings

    from atri_site import database

    database.prepare()
    from apps.accounts import links
    from apps.accounts.models import User
    from atri_site.commands import running_server

    server = running_server() or {"url": "http://127.0.0.1:6185"}
    click.echo(links.to_set_up(User.owner(), settings.PUBLIC_URL or server["url"]))


COMMANDS = (worker, backup, restore, doctor, password)
