"""`atri doctor`: tries each part, changes no one's data, and says how to mend what is wrong."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

import click
import django
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from atri_site.celery import app
from atri_site.folders import data_dir

LEAST_FREE = 2**30


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]
    text: str
    remedy: str = ""


class Part(NamedTuple):
    examine: Callable[..., Iterator[Finding]]
    remedy: str  # if examining it raises
    needs: tuple[str, ...] = ()


def database() -> Iterator[Finding]:
    if connection.vendor == "postgresql":  # the pool would hide the cause behind a timeout
        connection.Database.connect(**connection.get_connection_params(), connect_timeout=5).close()  # type: ignore[attr-defined]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite" and cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            yield Finding("FAIL", "The SQLite file is damaged.", "Run `atri restore` with an empty ATRI_DATA_DIR.")
            return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        yield Finding(
            "FAIL", "Its tables are missing, or an older version's.", "Start `atri` once, which migrates them."
        )
    else:
        yield Finding("ok", f"{connection.display_name} answers, and is up to date.")


def storage() -> Iterator[Finding]:
    default_storage.delete(default_storage.save("doctor", ContentFile(b"written")))
    free = shutil.disk_usage(data_dir()).free
    text = f"Files can be stored, and {data_dir()} has {free / 2**30:.1f} GB free."
    yield (
        Finding("ok", text) if free > LEAST_FREE else Finding("FAIL", text, "Free some space, or lower ATRI_CACHE_MB.")
    )


def broker() -> Iterator[Finding]:
    from atri_site.commands import running_server

    if settings.REDIS_URL:
        with app.connection_for_write(connect_timeout=3) as link:
            link.ensure_connection(max_retries=0)
        yield Finding("ok", "Redis answers.")
    elif server := running_server():
        yield Finding("ok", f"It is inside the server at {server['url']}.")
    else:
        yield Finding("FAIL", "It is inside the server, which is not running.", "Start `atri`.")


def answer(work: object) -> list[str]:
    """The job that shows a worker to be alive."""
    return []


def find_host(work: object = None) -> list[str]:
    from apps.playback import errands
    from apps.playback.models import Host

    return ["ready"] * bool(errands.find(Host.builtin()))


def _ask_workers(function: Callable[[object], list[str]], queues: Iterable[str]) -> dict[str, list[str] | None]:
    """Each queue's report, or None if no worker took the job."""
    from apps.accounts.models import User
    from apps.core import jobs
    from apps.core.models import Job

    name = f"{__name__}.{function.__name__}"
    asked = Job.objects.filter(id__in=[jobs.start(User.owner(), name, queue).id for queue in queues])
    try:
        if not settings.REDIS_URL:  # the server's clock takes them for lost, and queues them
            asked.update(touched=timezone.now() - timedelta(seconds=settings.LEASE_SECONDS))
        deadline = time.monotonic() + settings.LEASE_SECONDS / 3 + 5
        while asked.filter(state=Job.State.RUNNING).exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        return {job.queue: job.report if job.state == Job.State.DONE else None for job in asked.order_by("id")}
    finally:
        asked.delete()


def workers(queues: Sequence[str]) -> Iterator[Finding]:
    for queue, report in _ask_workers(answer, queues or settings.CELERY_TASK_QUEUES).items():
        if report is None:
            yield Finding("FAIL", f"No free worker takes the queue {queue}.", f"Start `atri worker --queue {queue}`.")
        else:
            yield Finding("ok", f"A worker takes the queue {queue}.")


def host() -> Iterator[Finding]:
    """Without Redis, only the server's own process can reach it."""
    if find_host() if settings.REDIS_URL else _ask_workers(find_host, ["agent"])["agent"]:
        yield Finding("ok", "An audio host is ready.")
    else:
        remedy = "A first start compiles for a minute. With --web-only, run `atri host` with the same ATRI_HOST_TOKEN."
        yield Finding("FAIL", "No audio host is ready, so nothing plays.", remedy)


def devices() -> Iterator[Finding]:
    """Sound in the browser needs none."""
    try:
        import sounddevice
    except OSError:
        yield Finding("note", "PortAudio is missing, so sound plays in the browser only.", "Install libportaudio2.")
        return
    if names := [each["name"] for each in sounddevice.query_devices() if each["max_output_channels"]]:
        yield Finding("ok", f"Sound can come out of: {', '.join(names)}.")
    else:
        remedy = "Plug one in, or run `atri host` on a computer that has one."
        yield Finding("note", "This machine has no sound card, so sound plays in the browser only.", remedy)


def sandbox() -> Iterator[Finding]:
    from apps.workspace.sandbox import kind

    if kind():
        yield Finding("ok", f"The agent's commands run in {kind()}.")
    else:
        remedy = "On Linux, install bubblewrap and allow user namespaces."
        yield Finding("note", "There is none, so members and their agents cannot run commands.", remedy)


def providers() -> Iterator[Finding]:
    from apps.accounts.models import User
    from apps.agent.models import Model, Provider
    from apps.agent.providers import models_of
    from apps.core.errors import RefusedError

    from_environment = [model.provider for model in Model.offered_to(User.owner()) if not model.provider.id]
    for provider in (found := [*Provider.objects.all(), *from_environment]):
        try:
            yield Finding("ok", f"{provider} answers, and lists {len(models_of(provider))} models.")
        except RefusedError as error:
            yield Finding("FAIL", str(error), "Check its address and key under Settings, Providers.")
    if not found:
        yield Finding("note", "None is set up, so the agent cannot answer.", "Add one under Settings, Providers.")


PARTS = [
    Part(database, "Check DATABASE_URL and that PostgreSQL is running, or the rights on the data folder."),
    Part(storage, "Check the data folder's rights and free space, or ATRI_S3_BUCKET and its credentials."),
    Part(broker, "Check REDIS_URL, and that Redis is running."),
    Part(workers, "Read the workers' logs.", ("database", "broker")),
    Part(host, "Read the server's log.", ("database", "broker")),
    Part(devices, "Check the system's sound settings."),
    Part(sandbox, "On Linux, install bubblewrap."),
    Part(providers, "Check them under Settings, Providers.", ("database",)),
]


def examine(names: Sequence[str], queues: Sequence[str]) -> bool:
    """Whether all is well with these parts, or with all."""
    django.setup()
    failed = set[str]()
    for part in PARTS:
        if (name := part.examine.__name__) not in (names or [name]):
            continue
        found = workers(queues) if part.examine is workers else part.examine()
        try:
            unmet = sorted(failed.intersection(part.needs))
            findings = [Finding("note", f"Not tried. Mend the {unmet[0]} first.")] if unmet else list(found)
        except Exception as error:  # whatever a broken part raises is the finding
            findings = [Finding("FAIL", " ".join(str(error).split()), part.remedy)]
        for level, text, remedy in findings:
            mark = click.style(f"{level:5}", fg={"ok": "green", "note": "yellow", "FAIL": "red"}[level])
            click.echo(f"{mark} {name:10} {text}" + f"\n{'':17}{remedy}" * bool(remedy))
            failed |= {name} if level == "FAIL" else set()
    return not failed
