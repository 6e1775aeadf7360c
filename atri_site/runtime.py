"""`atri serve`: daphne, a Celery worker and its clock in one process, and an audio host beside it. Or daphne alone."""

import hashlib
import json
import os
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import click
from django.conf import settings
from filelock import FileLock, Timeout

from atri_site import database, tuning, worker
from atri_site.daphne import PatientServer
from atri_site.folders import data_dir, write_private
from atri_site.supervisor import HostSupervisor

if TYPE_CHECKING:
    from atri_site.certificates import Identity

SHORTEST_TOKEN = 24


class WebServer(PatientServer):
    """One of any number. Workers and hosts are processes of their own."""

    def __init__(self, port: int, interface: str, identity: Identity | None, browser: bool) -> None:
        from atri_site.asgi import application

        endpoints = [f"tcp:port={port}:interface={interface}"]
        if identity:
            from atri_site import lan

            endpoints.append(lan.endpoint(identity, port and port + 1))
        super().__init__(application, endpoints)
        self.port, self.identity, self.browser = port, identity, browser
        self.ports: list[int] = []
        self.failure: str | None = None

    def listen_error(self, failure: Any) -> None:
        if not hasattr(error := failure.value, "socketError"):
            self.failure = f"ATRI could not start: {error}"
        elif not self.failure:
            cause = error.socketError.strerror
            self.failure = (
                f"Port {error.port} cannot be used ({cause}). Choose another, as in: atri --port {error.port + 1}"
            )
        self.stop()

    def listen_success(self, listener: Any) -> None:
        from apps.accounts import links
        from apps.accounts.models import Token, User

        super().listen_success(listener)
        self.ports.append(listener.getHost().port)
        if len(self.ports) < len(self.endpoints):
            return
        url = link = f"http://127.0.0.1:{self.ports[0]}"
        owner = User.owner()
        if secret := os.environ.get("ATRI_HOST_TOKEN", "").strip():
            Token.renew(owner, Token.Kind.HOST, "ATRI_HOST_TOKEN", secret)
        self.start_the_rest(url)
        if not owner.has_usable_password():
            link = links.to_set_up(owner, settings.PUBLIC_URL or url)
        if self.identity:
            from atri_site import lan

            lan.announce(self.identity, self.ports[1])
        click.echo(f"ATRI is running at {url} with its data in {data_dir()}. Ctrl+C stops it.")
        if link != url:
            click.echo(f"Make your account with this one-time link: {link}")
        if self.browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    def start_the_rest(self, url: str) -> None:
        pass


class EmbeddedServer(WebServer):
    host: HostSupervisor | None = None

    def start_the_rest(self, url: str) -> None:
        from apps.accounts.models import Token, User

        # Named after this server, so that several on one database leave each other's alone.
        name = hashlib.sha256(f"{socket.gethostname()} {data_dir()}".encode()).hexdigest()
        local, host = (Token.renew(User.owner(), kind, name) for kind in (Token.Kind.LOCAL, Token.Kind.HOST))
        write_private(data_dir() / "server.json", json.dumps({"url": url, "token": local}))
        self.host = HostSupervisor(url, host)
        self.host.start()
        worker.start(with_clock=True)

    def run(self) -> None:
        super().run()
        (data_dir() / "server.json").unlink(missing_ok=True)
        if self.host:
            self.host.stop()


@contextmanager
def sole_server() -> Iterator[None]:
    try:
        lock = FileLock(data_dir() / "server.lock").acquire(timeout=0.2)
    except Timeout:
        raise click.ClickException(f"ATRI is already running with the data in {data_dir()}.") from None
    with lock:
        yield


def serve(port: int, interface: str, identity: Identity | None, browser: bool, web_only: bool) -> None:
    if web_only and not settings.REDIS_URL:
        raise click.ClickException("--web-only needs REDIS_URL, through which it reaches the workers.")
    if 0 < len(os.environ.get("ATRI_HOST_TOKEN", "").strip()) < SHORTEST_TOKEN:
        raise click.ClickException(f"ATRI_HOST_TOKEN needs at least {SHORTEST_TOKEN} random characters.")
    with nullcontext() if web_only else sole_server():
        database.prepare()
        server = (WebServer if web_only else EmbeddedServer)(port, interface, identity, browser and not web_only)
        tuning.keep_pauses_short()
        server.run()
    if server.failure:
        raise click.ClickException(server.failure)
    click.echo("ATRI has stopped.")
    from atri_site.commands import leave

    leave(0)
