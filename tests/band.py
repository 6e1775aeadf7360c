"""Several people on one installation."""

import copy
import subprocess
from io import BytesIO

import httpx2
import numpy as np
import soundfile

from tests.servers import ACCOUNT, ATRI, environment


def wav():
    soundfile.write(file := BytesIO(), np.sin(np.arange(24_000) / 9) / 2, 48_000, format="WAV")
    return file.getvalue()


def command(folder, *arguments, **variables):
    words = [ATRI, *map(str, arguments)]
    return subprocess.run(words, env=environment(folder, **variables), capture_output=True, text=True, timeout=120)


def visitor(server):
    """The same server, as a new browser sees it."""
    other = copy.copy(server)
    other.http = httpx2.Client(base_url=server.url, trust_env=False, timeout=60)
    other.http.get("/")
    return other


def join(server, name):
    link, member = server.post("/api/account/members", username=name), visitor(server)
    member.post("/api/account/setup", **ACCOUNT | {"username": name}, token=link.partition("#")[2])
    return member
