"""`atri serve`: daphne, a Celery worker and its clock in one process, and an audio host beside it."""

import gc
import json
import socket
import sys
import threading
import webbrowser
from typing import Any

import click
import ifaddr
from django.conf import settings
from filelock import FileLock, Timeout

from atri_site import database, worker
from atri_site.daphne import PatientServer
from atri_site.folders import data_dir, write_private
from atri_site.supervisor import HostSupervisor


class EmbeddedServer(PatientServer):
    def __init__(self, port: int, lan: bool, browser: bool) -> None:
        from atri_site.asgi import application

        super().__init__(application, [f"tcp:port={port}:interface={'0.0.0.0' if lan else '127.0.0.1'}"])
        self.port, self.lan, self.browser = port, lan, browser
        self.host: HostSupervisor | None = None
        self.failure: str | None = None

    def listen_error(self, failure: Any) -> None:
        cause = failure.value.socketError.strerror
        self.failure = f"Port {self.port} cannot be used ({cause}). Choose another, as in: atri --port {self.port + 1}"
        self.stop()

    def listen_success(self, listener: Any) -> None:
        from apps.accounts.models import Token, User

        port = listener.getHost().port
        url = link = f"http://127.0.0.1:{port}"
        owner = User.owner()
        write_private(
            data_dir() / "server.json", json.dumps({"url": url, "token": Token.renew(owner, Token.Kind.LOCAL)})
        )
        self.host = HostSupervisor(url, Token.renew(owner, Token.Kind.HOST))
        self.host.start()
        worker.start(with_clock=True)
        click.echo(f"ATRI is running at {url} with its data in {data_dir()}. Ctrl+C stops it.")
        if self.lan:
            click.echo(f"Other devices on this network can open http://{lan_names()[0]}:{port}")
        if not owner.has_usable_password():
            link = f"{url}/setup#{Token.renew(owner, Token.Kind.SETUP)}"
            click.echo(f"Make your account with this one-time link: {link}")
        if self.browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def lan_names() -> list[str]:
    """This machine's addresses on its networks, then its names."""
    addresses = [str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    return [
        *(ip for ip in addresses if not ip.startswith("127.")),
        socket.gethostname(),
        f"{socket.gethostname()}.local",
    ]


def serve(port: int, lan: bool, browser: bool) -> None:
    try:
        lock = FileLock(data_dir() / "server.lock").acquire(timeout=0.2)
    except Timeout:
        raise click.ClickException(f"ATRI is already running with the data in {data_dir()}.") from None
    with lock:
        database.prepare()
        if lan:
            settings.ALLOWED_HOSTS += lan_names()
        server = EmbeddedServer(port, lan, browser)
        gc.freeze()  # a full collection over the libraries would be heard as a gap
        sys.setswitchinterval(0.001)  # as would the audio relay's waiting for a busy worker
        server.run()
        (data_dir() / "server.json").unlink(missing_ok=True)
        if server.host:
            server.host.stop()
    if server.failure:
        raise click.ClickException(server.failure)
    click.echo("ATRI has stopped.")
    from atri_site.commands import leave

    leave(0)
