"""Commands in the sandbox, against files and servers that these tests make."""

import json
import threading
import time
from uuid import uuid4

import psutil
import pytest

from apps.agent.models import Rule
from apps.core import registry
from apps.projects import store
from apps.workspace import sandbox, terminals
from apps.workspace.models import WebSettings
from tests.model_server import Say
from tests.server import reach
from tests.server.reach import put
from tests.server.turns import results, turn
from tests.servers import until
from tests.sites import site

agent, owner = reach.agent, reach.owner
pytestmark = pytest.mark.skipif(not sandbox.kind(), reason="bubblewrap is not installed, or may not run")
FETCH = "python -c \"import urllib.request as r; print(r.urlopen('{}', timeout=5).read())\""


def running(mark):
    return [each for each in psutil.process_iter(["cmdline"]) if mark in " ".join(each.info["cmdline"] or ())]


def test_a_command_has_git_and_only_the_workspace(agent, workspace, tmp_path, settings, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-not-for-shells")
    others, ours = put(tmp_path, "999/song.txt", "theirs"), put(settings.DATA_DIR, "marker", "ours")
    assert "first" in agent(
        "bash", command="echo hi >a; git init -q; git add a; git commit -qm first; git log --oneline"
    )
    assert (workspace / "a").read_text() == "hi\n"
    for path in (others, ours, "../999/song.txt"):
        assert "No such file" in agent("bash", command=f"cat {path}", fails=True)
    assert "sk-not" not in agent("bash", command="env; cat /proc/[0-9]*/environ; true")
    assert agent("bash", command="test -w /usr || test -w / || echo fixed") == "fixed"


def test_the_network_is_closed_unless_asked_for_and_then_only_public(agent):
    with site() as allowed, site() as private:
        WebSettings.objects.create(private=allowed.url)
        agent("bash", command=FETCH.format(allowed.url), fails=True)
        assert allowed.asked == []
        assert "waltz" in agent("bash", command=FETCH.format(allowed.url), network=True)
        assert "403" in agent("bash", command=FETCH.format(private.url), network=True, fails=True)
        agent("bash", command="unset http_proxy HTTP_PROXY; " + FETCH.format(private.url), network=True, fails=True)
        tunnel = (
            f"c.set_tunnel('127.0.0.1', {allowed.server_port}); c.request('GET', '/'); print(c.getresponse().read())"
        )
        code = f"import http.client as h; c = h.HTTPConnection('127.0.0.1', {sandbox.PROXY_PORT}); {tunnel}"
        assert "waltz" in agent("bash", command=f'python -c "{code}"', network=True)
        assert private.asked == []


def test_output_and_time_are_limited(agent):
    assert "Exit code 3" in agent("bash", command="exit 3", fails=True)
    assert "started\n(Ended at the limit" in agent("bash", command="echo started; sleep 60", seconds=1, fails=True)
    text = registry.TOOLS["bash"].function(agent.fresh(), "seq 500000")
    assert (len(text) < 31_000, text[:4], text[-6:], "left out" in text) == (True, "1\n2\n", "500000", True)


def test_stop_ends_the_whole_tree(agent):
    mark, call = f"600.{uuid4().int % 10**9}", agent.fresh(answer={"approved": True})

    def stop():
        until(lambda: sum(each.info["cmdline"][0] == "sleep" for each in running(mark)) == 2)
        call.stopped.set()

    threading.Thread(target=stop).start()
    answer = registry.run_tool(call, "bash", json.dumps({"command": f"(setsid sleep {mark} &); sleep {mark}; true"}))
    assert answer == ("The turn was stopped.", True)
    until(lambda: not running(mark), 5)


def test_destructive_commands_ask_at_every_level(agent):
    agent.level("yolo")
    harmful = [
        "rm -rf a",
        "ls && /bin/rm a",
        "find . -delete",
        "ls | xargs rm",
        "git reset --hard",
        'sh -c "rm a"',
        "> a",
    ]
    harmful += ["git -C a clean -fd", "git push origin main --force", "git checkout -- .", "echo $(r\\m a)"]
    assert [each for each in harmful if not agent.asks("bash", command=each)] == []
    harmless = ["ls -l 2>&1", "git checkout main", "cat form.txt rm.txt", "git commit -m tidy", "echo a > b"]
    assert [each for each in harmless if agent.asks("bash", command=each)] == []
    assert agent.asks("terminal", input="rm a")["remembered"] == []


def test_a_rule_allows_neither_what_is_joined_on_nor_the_network(agent, user):
    Rule.objects.create(user=user, effect="allow", tool="bash", subject="git *")
    assert not agent.asks("bash", command="git status 2>&1 && git log")
    assert all(
        agent.asks("bash", command=each) for each in ("git log; ls", "git log `ls`", "git log\nls", "git log | ls")
    )
    agent.level("auto")
    assert agent.asks("bash", command="git pull", network=True)["cards"] == [{"kind": "concern", "about": "network"}]


def test_without_a_sandbox_only_the_owner_has_a_shell_and_it_always_asks(agent, user, monkeypatch):
    monkeypatch.setattr(sandbox, "kind", lambda: "")
    monkeypatch.setenv("SOME_API_KEY", "sk-not-for-shells")
    agent.level("yolo")
    calls = {"bash": {"command": "ls"}, "terminal": {"input": "ls"}, "run_code": {"code": "1"}}
    assert all("only its owner" in agent(tool, fails=True, **given) for tool, given in calls.items())
    user.is_superuser = True
    assert all(agent.asks(tool, **given) for tool, given in calls.items())
    assert "sk-not" not in agent("bash", command="env")
    assert "limit" in agent("bash", command="sleep 60 & sleep 60", seconds=0.2, fails=True)


def test_a_terminal_lasts_and_can_be_answered_and_interrupted(agent):
    def open_it():  # as a tool's thread does, which then ends
        terminals.start(agent.fresh(), False)

    (thread := threading.Thread(target=open_it)).start()
    thread.join()
    time.sleep(0.1)
    assert agent("terminal", input="mkdir takes; cd takes; KEY=Dm") == ""
    assert "No new prompt" in agent("terminal", input="read -p 'Tempo? ' BPM", seconds=0.3)
    agent("terminal", input="96")
    assert "No new prompt" in agent("terminal", input="sleep 600", seconds=0.5)
    agent("terminal", interrupt=True)
    assert agent("terminal", input="echo $KEY $BPM ${PWD##*/}") == "Dm 96 takes"
    assert agent("terminal", close=True) == "No terminal is open."


def test_code_writes_a_euclidean_rhythm_through_the_tools(agent, project):
    code = """
import numpy as np
hits = np.diff(np.arange(-1, 8) * 3 // 8)
tools.midi_write(track_id=np.int64(1), score="3: " + " ".join("C2/8" if hit else "r/8" for hit in hits))
print(hits.nonzero()[0].tolist())
"""
    agent("project", action="open", title=project.title)
    assert agent("run_code", code=code) == "[0, 3, 6]"
    assert [card["kind"] for card in agent.call.cards] == ["edit"]
    assert "line 2" in agent("run_code", code="x = 1\n1 / 0", fails=True)
    assert "limit" in agent("run_code", code="while True: pass", seconds=0.3, fails=True)


def test_code_has_only_the_permissions_of_its_agent(agent, user, workspace):
    put(workspace, "a.txt", "mine")
    Rule.objects.create(user=user, effect="deny", tool="read")
    for code, words in {
        "tools.write(path='b', content='x')": "approval",
        "tools.read(path='a.txt')": "A rule denies",
        "tools.run_code(code='1')": "cannot call",
        "open('/workspace/a.txt')": "No such file",
    }.items():
        assert words in agent("run_code", code=code, fails=True)
    agent.level("auto")
    agent("run_code", code="tools.write(path='b', content='x')")
    assert (workspace / "b").read_text() == "x"


@pytest.mark.django_db(transaction=True)
def test_all_that_code_does_in_a_turn_is_one_undo_step(model, one_wire, chat, project, agent):
    agent.level("auto")
    code = "for _ in range(3): tools.track(action='add', instrument='flute')"
    model.script += [Say(calls=[("run_code", {"code": code})]), Say("Three flutes.")]
    assert (turn(chat).status, results(chat)) == ("done", ["(No output.)"])
    project.refresh_from_db()
    assert sum(track.kind == "instrument" for track in store.load(project)[0].tracks) == 4
    agent("project", action="undo")
    project.refresh_from_db()
    assert sum(track.kind == "instrument" for track in store.load(project)[0].tracks) == 1
