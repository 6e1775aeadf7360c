"""A paced sound card that can be recorded, real plugins, and a listener without a browser."""

import io
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import msgpack
import numpy as np
import psutil
import pytest
import soundfile

from tests.servers import ATRI, environment, send_json, until

INSTRUMENTS = Path(os.environ.get("ATRI_TEST_VST3", "~/.cache/atri-tests/vst3")).expanduser()
needs_plugins = pytest.mark.skipif(
    not (INSTRUMENTS / "Nekobi.vst3").exists() or not Path("/usr/lib/vst3/ZaMaximX2.vst3").exists(),
    reason="needs zam-plugins, and the instrument that .ci/instruments builds",
)
needs_card = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs pulseaudio and ALSA's plugin for it")
CARD = "default (ALSA)"


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Card:
    """PulseAudio's null sink. Its input hears its output."""

    def __init__(self, folder, process, variables):
        self.folder, self.process, self.variables = folder, process, variables

    def offer_as_microphone(self):
        """Browsers do not list a sink's monitor."""
        for order in ("load-module module-remap-source master=t.monitor source_name=m", "set-default-source m"):
            subprocess.run(["pactl", *order.split()], env=os.environ | self.variables, check=True, capture_output=True)

    @contextmanager
    def recording(self):
        """Gives a function that returns what has been played so far."""
        path, form = (
            self.folder / "played.raw",
            ["--format=float32le", "--rate=48000", "--channels=2", "--latency-msec=20"],
        )
        with (
            path.open("wb") as file,
            running("parec", "-d", "t.monitor", *form, stdout=file, env=os.environ | self.variables),
        ):
            until(lambda: path.stat().st_size)
            yield lambda: np.fromfile(path, np.float32, path.stat().st_size // 8 * 2).reshape(-1, 2)


@contextmanager
def paced_card():
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("alsa.conf").write_text("pcm.!default { type pulse }")
        variables = {
            "PULSE_SERVER": f"unix:{name}/s",
            "ALSA_CONFIG_PATH": f"{name}/alsa.conf",
            "JACK_NO_START_SERVER": "1",
        }
        modules = [
            f"module-native-protocol-unix socket={name}/s auth-anonymous=1",
            "module-null-sink sink_name=t rate=48000 format=float32le channels=2 norewinds=1",
        ]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        own = os.environ | variables | {"HOME": name, "XDG_RUNTIME_DIR": name}
        with running(
            "pulseaudio", *options, *(f"--load={module}" for module in modules), env=own, stderr=subprocess.DEVNULL
        ) as process:
            until((folder / "s").exists)
            yield Card(folder, process, variables)


def paired(server, folder, token, **variables):
    return running(ATRI, "host", "--server", server.url, f"--token={token}", env=environment(folder, **variables))


def set_up(server, id, folders=(), allowed=(), **card):
    body = {
        "name": f"Host {id}",
        "card": card,
        "folders": list(map(str, folders)),
        "allowed_names": allowed,
        "is_shared": False,
    }
    assert server.send("PUT", f"/api/hosts/{id}", json=body).is_success


def wait_for_host(server, id):
    until(lambda: "not connected" not in server.http.get(f"/api/hosts/{id}/devices").text, 120)


def finished(server, job):
    done = until(lambda: (now := server.get(f"/api/jobs/{job['id']}"))["state"] != "running" and now, 120)
    assert done["state"] == "done", done
    return done


def exported(server, id):
    job = finished(server, server.post(f"/api/projects/{id}/exports", ending="wav", options={"bits": 32}))
    return soundfile.read(io.BytesIO(server.http.get(f"/api/jobs/{job['id']}/file").content), dtype="float32")[0], job[
        "report"
    ]


def onset(audio, level=1e-3):
    return np.flatnonzero(np.abs(audio[:, 0]) > level)[0]


def plugin_processes(parent):
    return [plugin for host in psutil.Process(parent).children() for plugin in host.children()]


class Ear:
    """A listener's socket."""

    def __init__(self, socket, host=None, card=False):
        self.socket, self.epoch, self.last = socket, 0, {}
        self.send(type="output", host=host, card=card)
        self.wait("joined", lambda message: host in (None, message["id"]), 120)
        self.wait("host", lambda message: message["state"] == "ready")

    def send(self, **message):
        send_json(self.socket, **message)

    def start(self, tick=0, playing=True, **more):
        self.epoch += 1
        self.send(type="start", epoch=self.epoch, tick=tick, playing=playing, credit=4096, **more)

    def wait(self, kind, condition=lambda message: True, seconds=20):
        deadline = time.monotonic() + seconds
        while True:
            message = msgpack.unpackb(self.socket.recv(max(0.0, deadline - time.monotonic())))
            assert time.monotonic() < deadline, self.last
            self.last[message["type"]] = message
            if message["type"] == kind and condition(message):
                return message

    def play_to(self, tick):
        return self.wait("played", lambda message: message["epoch"] == self.epoch and message["ticks"][0] >= tick, 90)
