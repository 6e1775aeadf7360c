"""The large size on loopback: PostgreSQL, Redis, and the compose file's commands as processes."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from tests.servers import ATRI, Server, environment, until

COMPOSE = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_text())["services"]
POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
needs_services = pytest.mark.skipif(
    not (POSTGRES and shutil.which("redis-server")), reason="needs PostgreSQL and Redis"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


class Program:
    def __init__(self, command, log, environment=None):
        self.command, self.log, self.environment = command, log, environment
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log, stdin=subprocess.DEVNULL
            )

    def kill(self):
        self.process.kill()
        self.process.wait()


class Redis(Program):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        super().__init__(
            ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""], folder / "redis.log"
        )

    def start(self):
        super().start()
        until(lambda: answers(self.port))


class Postgres:
    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="atri-postgres-")), free_port()
        self.url = f"postgres://atri@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-U", "atri", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()

    def run(self, program, *arguments, check=True):
        command = [POSTGRES / program, "-D", self.folder / "db", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=check, capture_output=True)

    def start(self):
        options = f"-c listen_addresses=127.0.0.1 -p {self.port} -k {self.folder} -c max_connections=400"
        self.run("pg_ctl", "-l", self.folder / "log", "-w", "-o", options, "start")

    def kill(self):
        """With no checkpoint, as in a crash."""
        self.run("pg_ctl", "-m", "immediate", "stop", check=False)

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.kill()
        shutil.rmtree(self.folder)


class Cluster:
    def __init__(self, folder, **variables):
        self.folder, self.variables, self.started = folder, variables, []

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _add(self, part):
        self.started.append(part)
        return part

    def _start(self):
        self.postgres, self.redis = self._add(Postgres()), self._add(Redis(self.folder))
        token, data = {"ATRI_HOST_TOKEN": secrets.token_hex(32)}, self.folder / "data"
        self.variables |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url, **token}
        self.environment = environment(data, **self.variables)
        self.workers = [self._service(name, self.environment) for name in ("agents", "renders", "scans")]
        arguments = [word.replace("0.0.0.0", "127.0.0.1") for word in COMPOSE["web"]["command"][2:]]
        self.servers = [
            self._add(Server(data, *arguments, log=self.folder / f"web{n}.log", **self.variables)) for n in (0, 1)
        ]
        self.hosts = [
            self._service("host", environment(self.folder / f"host{number}", **token), server.url)
            for number, server in enumerate(self.servers)
        ]

    def sign_up(self):
        self.servers[1].http.cookies = self.servers[0].sign_up().http.cookies

    def _service(self, name, variables, url=""):
        command = [ATRI, *(word.replace("http://web:6185", url) for word in COMPOSE[name]["command"][1:])]
        return self._add(Program(command, self.folder / f"{name}.log", variables))

    def __exit__(self, *details):
        for part in reversed(self.started):
            part.__exit__() if isinstance(part, Postgres) else part.kill()
