"""Real servers, killed for real."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from atri_site.worker import THREADS
from tests.model_server import KEY, Say
from tests.servers import ATRI, Server, environment, until


@pytest.fixture
def variables(model):
    return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url("openai"), "ATRI_LEASE_SECONDS": "1"}


def rounds(body):
    return sum(message["role"] == "assistant" for message in body["messages"])


def test_kill_9_at_every_step_of_a_run_ends_with_the_right_song(tmp_path, model, variables):
    """The server dies inside the transaction of its second event after each start, so each step is cut short once."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys, threading, time\n"
        "def arm():\n"
        "    while not hasattr(events := sys.modules.get('apps.agent.events'), 'announce'): time.sleep(0.001)\n"
        "    emit, count = events.emit, []\n"
        "    def dying(chat, *messages):\n"
        "        emit(chat, *messages)\n"
        "        count.extend(m for m in messages if m.role == 'assistant' and m.complete)\n"
        "        if len(count) > 1: os.kill(os.getpid(), 9)\n"
        "    events.emit = dying\n"
        "threading.Thread(target=arm, daemon=True).start()\n"
    )

    def note(pitch):
        return "midi_write", {"track_id": 1, "score": f"1: {pitch}", "mode": "append"}

    script = [
        Say(calls=[("project", {"action": "create", "title": "Tough"}), ("track", {"action": "add"}), note("C4")]),
        Say(calls=[("midi_query", {}), note("E4")]),
        Say("Done."),
    ]
    model.decide = lambda body: script[rounds(body)]
    with Server(tmp_path / "data", PYTHONPATH=str(tmp_path), **variables).sign_up() as server:
        server.post(f"/api/chats/{server.post('/api/chats')}/messages", text="Go", key="k")
        for _ in range(7):
            assert server.process.wait(60) == -9
            server.start()
        until(lambda: server.get("/api/chats/1")["status"] == "done", 60)
        calls = [call for message in server.get("/api/chats/1")["messages"] for call in message["calls"]]
        assert [call["is_error"] for call in calls] == [False] * 5
        assert [project["title"] for project in server.get("/api/projects")] == ["Tough", "Last Tram Home"]
        assert [step["label"] for step in server.get("/api/projects/2/history")["steps"]] == ["Go", "create"]
        assert (server.get("/api/projects/2")["revision"], "1 notes in all" in calls[3]["result"]) == (4, True)


def test_more_parents_than_workers_do_not_deadlock(tmp_path, model, variables):
    parents = THREADS + 4
    everyone = threading.Barrier(THREADS, timeout=60)

    def decide(body):
        if "You are a frank" in body["messages"][0]["content"] or rounds(body):
            return Say("Fine.")
        if len(model.requests) <= THREADS:
            everyone.wait()
        return Say(calls=[("delegate", {"tasks": [{"agent": "critic", "task": "Judge"}]})])

    model.decide = decide
    with Server(tmp_path / "data", **variables | {"ATRI_LEASE_SECONDS": "15"}).sign_up() as server:
        headers = {"Authorization": f"Bearer {server.post('/api/account/tokens', name='t')}"}
        with ThreadPoolExecutor(parents) as pool:
            outcomes = pool.map(
                lambda _: server.http.post("/api/chat", json={"message": "Go"}, headers=headers), range(parents)
            )
            assert [(each.json()["status"], each.json()["reply"]) for each in outcomes] == [("done", "Fine.")] * parents


def test_chat_print_works_on_an_empty_folder_and_through_a_server(tmp_path, model, variables):
    def chat(*arguments):
        command = [ATRI, "chat", *arguments]
        return subprocess.run(command, env=environment(tmp_path / "data", **variables), capture_output=True, text=True)

    model.script += [
        Say(calls=[("project", {"action": "create", "title": "Alone"})]),
        Say("Made.\x1b[2J"),
        Say("No", status=404),
    ]
    assert chat("--print", "Make one").stdout == "Made.[2J\n"
    with Server(tmp_path / "data", **variables).sign_up() as server:
        failed = chat("--print", "Again", "--session", "1")
        assert (failed.returncode, failed.stdout, "failed" in failed.stderr) == (1, "", True)
        assert len(server.get("/api/chats/1")["messages"]) == 6
