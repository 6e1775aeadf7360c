"""A real small model changes a song through each SDK. docs/development.md says how to run this."""

import os
import socket
import subprocess
from contextlib import suppress

import httpx2
import pytest

from apps.accounts.models import User
from apps.agent import loop, turns
from apps.agent.models import Chat, Provider
from apps.core import registry
from apps.projects import creation, store
from apps.projects.writing import Author
from tests.servers import until
from tests.shared import SHARED
from tests.songs import song_with

pytestmark = [pytest.mark.real_model, pytest.mark.django_db(transaction=True)]


@pytest.fixture(scope="module")
def llama():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        "llama-server",
        "-m",
        os.environ["ATRI_TEST_MODEL"],
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-c",
        "8192",
        "-np",
        "1",
    ]
    command += ["--temp", "0", "--jinja", "--chat-template-file", SHARED / "tiny-model/tools.jinja"]

    def is_up():
        with suppress(httpx2.HTTPError):
            return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            until(is_up, 120)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.mark.parametrize(("kind", "path"), [("openai", "/v1"), ("responses", "/v1"), ("anthropic", "")])
def test_a_real_model_adds_a_track(llama, monkeypatch, kind, path):
    """It proves the wire, not musicianship, so the model gets one tool and a short prompt."""
    monkeypatch.setattr(registry, "TOOLS", {"track": registry.TOOLS["track"]})
    monkeypatch.setattr(registry, "PROMPT_SECTIONS", [])
    monkeypatch.setattr(registry, "TURN_HOOKS", [])
    provider = Provider.objects.create(name="llama.cpp", kind=kind, url=llama + path, shared=True)
    provider.offered.create(name="small", max_tokens=200, window=8192)
    user = User.objects.create_user("musician")
    project, chat = creation.create(Author(user), song_with()), Chat.objects.create(owner=user)
    turns.say(chat, 'Add a track with the name "Low" and the instrument "cello".', "k", {"project": project.id})
    loop.advance(chat.runs.get().id)
    transcript = list(chat.messages.values_list("text", "calls"))
    added = [track for track in store.load(project)[0].tracks if track.id > 1]
    assert [(track.name, track.instrument.program) for track in added] == [("Low", 42)], str(transcript)
    assert chat.runs.get().status == "done", transcript
