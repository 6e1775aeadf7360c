"""`atri chat` in a real terminal, and as plain text."""

import shutil
import subprocess
import threading
from contextlib import contextmanager

import msgpack
import pytest

from tests.model_server import KEY, Say
from tests.servers import ATRI, Server, environment, until

DELETE = ("project", {"action": "delete", "title": "Scrap"})
CREATE = ("project", {"action": "create", "title": "Scrap"})


class Terminal:
    def __init__(self, tmux):
        self.tmux = tmux

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.press("-l", text)
        self.press("Enter")

    def shows(self, *texts):
        try:
            until(lambda: all(text in self.screen for text in texts), 60)
        except AssertionError:
            pytest.fail(f"{texts} are not in:\n{self.screen}")

    @property
    def screen(self):
        return self.tmux("capture-pane", "-p")


@contextmanager
def terminal(folder, *arguments, **variables):
    def tmux(*words):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(folder / "tmux"), *words]
        return subprocess.run(
            command, env=environment(folder / "own", **variables), capture_output=True, text=True
        ).stdout

    tmux(
        "new-session",
        "-d",
        "-x",
        "100",
        "-y",
        "34",
        "sh",
        "-c",
        '"$@"; echo "Left with $?"; sleep 60',
        "sh",
        ATRI,
        "chat",
        *arguments,
    )
    try:
        yield Terminal(tmux)
    finally:
        tmux("kill-server")


@pytest.mark.skipif(not shutil.which("tmux"), reason="Needs tmux")
def test_the_client_is_driven_in_a_terminal_against_a_remote_server(tmp_path, model):
    model.script += [
        Say(calls=[CREATE, DELETE]),
        Say("It is **gone**. [bold]Really\x1b[2J"),
        Say("This one never ends, at all", gate=threading.Event()),
    ]
    with Server(tmp_path / "data", OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai")).sign_up() as server:
        token = server.post("/api/account/tokens", name="Terminal")
        with terminal(tmp_path, "--url", server.url, ATRI_TOKEN=token) as chat:
            chat.shows("Ask for a song")
            chat.type("Make and delete [/one]")
            chat.shows("Allow project: delete")
            chat.type("y")
            chat.shows("It is gone. [bold]Really", "project ✓ Deleted", "% of the window", "Make and delete [/one]")
            assert '"action": "create"' not in chat.screen
            chat.press("C-t")
            chat.shows('"action": "create"')
            chat.press("C-n")
            chat.shows("New session")
            chat.type("Go on")
            chat.shows("This one")
            chat.press("Escape")
            chat.shows("The user stopped this turn.")
            chat.type("/mode plan")
            chat.shows("Mode: plan")
            project = server.get("/api/chats/2")["state"]["project"]
            with server.socket(f"/ws/projects/{project}/audio") as studio:
                studio.recv(30)
                chat.press("F5")
                until(lambda: msgpack.unpackb(studio.recv(30)).get("action") == "play")
            chat.press("C-o")
            chat.shows("Sessions")
            chat.press("Down", "Enter")
            chat.shows("Session 1", "It is gone.")
            chat.press("C-q")
            chat.shows("Left with 0")
        wrong = [ATRI, "chat", "--url", server.url, "--token", "wrong", "--print", "Hi"]
        refused = subprocess.run(wrong, env=environment(tmp_path / "own"), capture_output=True, text=True)
        assert (refused.returncode, "does not know that token" in refused.stderr) == (1, True)


def test_plain_text_works_without_a_server(tmp_path, model):
    model.script += [Say("First I ask.", calls=[CREATE, DELETE]), Say("Left alone.")]
    variables = environment(tmp_path, OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url("openai"))
    lines = "Tidy up\nno\n/nonsense\n/sessions\n"
    ran = subprocess.run(
        [ATRI, "chat", "--no-tui"], input=lines, env=variables, capture_output=True, text=True, timeout=90
    )
    assert ran.returncode == 0
    for part in (
        "First I ask.",
        "Allow project: delete",
        "[project failed] The user said no.",
        "Left alone.\n",
        "1  Tidy up",
    ):
        assert ran.stdout.count(part) == 1, ran.stdout
    assert ran.stdout.count("[project] ") == 1
    assert "There is no command /nonsense" in ran.stderr
