"""`atri scan`."""

import sys
import threading
import time
from pathlib import Path
from typing import Any

import click

MOST_SHOWN = 50


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
def scan(folder: Path) -> None:
    """Add a folder to the music library, and read what is new in it."""
    from atri_site import database

    database.prepare()
    from apps.core import jobs
    from apps.core.models import Job
    from apps.library import folders

    added = folders.add(str(folder))
    job = Job.objects.get(id=_start(added))
    try:
        with click.progressbar(length=100, label=added.path, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            while job.state == Job.State.RUNNING:
                time.sleep(0.05)
                job.refresh_from_db()
                bar.update(int(100 * job.progress) - bar.pos)
    except KeyboardInterrupt:
        jobs.end(job, Job.State.CANCELLED)
        raise
    for problem in added.problems.order_by("path")[:MOST_SHOWN]:
        click.echo(f"{problem.path}: {problem.cause}", err=True)
    if job.state != Job.State.DONE:
        raise click.ClickException(" ".join(job.report) or "It was cancelled.")
    click.echo("\n".join(job.report))


def _start(folder: Any) -> int:
    """In the running server, so that its pages follow, or else in this process. Gives the job's id."""
    import httpx2

    from apps.accounts.models import User
    from apps.core import jobs
    from apps.core.models import Job
    from apps.library import folders
    from atri_site.commands import running_server

    if server := running_server():
        url, headers = f"{server['url']}/api/library/folders", {"Authorization": f"Bearer {server['token']}"}
        try:
            answer = httpx2.post(url, json={"path": folder.path}, headers=headers, trust_env=False, timeout=60)
            return answer.raise_for_status().json()["id"]
        except httpx2.HTTPError as error:
            raise click.ClickException(f"The ATRI server did not start the scan ({error}).") from None
    if folder.job:  # one that a killed process left
        jobs.end(folder.job, Job.State.CANCELLED)
    id = folders.start_scan(folder, User.owner()).id
    threading.Thread(target=jobs.run, args=[id]).start()
    return id
