"""Modes, rules, approvals, questions and subagents."""

import json
import threading

import pytest

from apps.agent import subagents, turns
from apps.agent.models import Chat, Decision, Preferences, Rule, Run
from apps.core import registry
from apps.core.errors import StaleError
from apps.core.tooling import Access, Tool
from apps.projects import history
from apps.projects.writing import Author
from tests.model_server import Say
from tests.server.conftest import offer_model
from tests.server.test_writing import pitches
from tests.server.turns import ADD, WRITE, in_background, last_text, respond, results, say, settle, turn, waiting
from tests.servers import until

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("one_wire")]


@pytest.fixture
def done(monkeypatch):
    """A tool `act`, which touches what it is told to."""
    done = []

    def act(call, touch: str = "shell", what: str = "ls", grave: bool = False):
        done.append(what)
        return "Acted."

    def access(call, given):
        return Access(given["touch"], subjects=tuple(given["what"].split(";")), always_asks=given["grave"])

    monkeypatch.setitem(registry.TOOLS, "act", Tool("act", "", act, ("outside",), access))
    return done


@pytest.mark.parametrize(
    ("level", "rules", "given", "outcome"),
    [
        ("ask", [], {}, "asks"),
        ("ask", [], {"touch": "song"}, "runs"),
        ("ask", [("ask", "")], {"touch": "song"}, "asks"),
        ("ask", [("allow", "l*")], {}, "runs"),
        ("ask", [("allow", "l*")], {"what": "ls;rm"}, "asks"),
        ("ask", [("allow", ""), ("ask", "ls")], {}, "asks"),
        ("auto", [], {}, "runs"),
        ("auto", [], {"touch": "outside"}, "asks"),
        ("yolo", [], {"touch": "outside"}, "runs"),
        ("yolo", [("allow", "")], {"grave": True}, "asks"),
        ("yolo", [("allow", ""), ("deny", "rm")], {"what": "ls;rm"}, "denied"),
        ("unattended", [], {"touch": "outside"}, "asks"),
    ],
)
def test_levels_and_rules(model, chat, user, done, level, rules, given, outcome):
    Preferences.objects.create(user=user, level=level.replace("unattended", "yolo"))
    Chat.objects.update(unattended=level == "unattended")
    for effect, subject in rules:
        Rule.objects.create(user=user, effect=effect, tool="a*", subject=subject)
    model.script += [Say(calls=[("act", given)]), Say("Over.")]
    assert (turn(chat).status == "asking", bool(done)) == (outcome == "asks", outcome == "runs")
    logged = {"runs": ["allowed"] * (given.get("touch") != "song"), "denied": ["denied"], "asks": []}
    assert [each.verdict for each in Decision.objects.all()] == logged[outcome]


def test_a_deny_rule_holds_over_mcp_too(use, project, user):
    Rule.objects.create(user=user, effect="deny", tool="project", subject="delete")
    assert "A rule denies" in use("project", action="delete", title="Untitled", fails=True)


def test_every_answer_to_an_approval(model, chat, user, done):
    Rule.objects.create(user=user, effect="deny", tool="act", subject="format")
    model.script += [Say(calls=[("act", {"what": what}) for what in "aabbcdef"]), Say("Over.")]
    assert (turn(chat).status, chat.runs.get().holder) == ("asking", "")
    message, call = waiting(chat)
    respond(chat, "once")
    with pytest.raises(StaleError):
        turns.respond(chat, turns.Response(message=message.id, call=call["id"], decision="once"))
    respond(chat, "reject")
    respond(chat, "chat")
    respond(chat, "edit", text='{"what": "C"}')
    respond(chat, "edit", text='{"what": "format"}')
    respond(chat, "respond", text="Use git")
    assert (turn(chat, "Leave it").status, done) == ("done", list("abbC"))
    assert ("changed the arguments" in results(chat)[4], results(chat)[6]) == (True, "The user said no. Use git")
    assert [each.verdict for each in Decision.objects.reverse()] == [
        "once", "reject", "chat", "allowed", "edit", "edit", "denied", "respond", "respond"
    ]  # fmt: skip


def test_ask_user_takes_choices_and_words(model, chat):
    model.script += [
        Say(calls=[("ask_user", {"question": "Which?", "choices": ["A", "B"], "multiple": True})]),
        Say("Ok."),
    ]
    turn(chat)
    respond(chat, "once", choices=["A", "B"], text="but slow")
    assert results(chat) == ["The user answered: A; B; but slow"]


def test_plan_mode_only_reads_until_the_person_approves_the_plan(model, chat, project, user):
    Preferences.objects.create(user=user, level="yolo")
    Chat.objects.update(mode="plan")
    leave = ("change_mode", {"mode": "agent", "plan": "Lower it."})
    model.script += [
        Say(calls=[WRITE, ("mix", {}), ("project", {"action": "undo"}), ("change_mode", {"mode": "agent"}), leave]),
        Say(calls=[WRITE, leave]),
        Say(calls=[WRITE]),
        Say("Done."),
    ]
    turn(chat)
    assert [result[:9] for result in results(chat)[:4]] == ["Plan mode", "Track -1 ", "Plan mode", "Give the "]
    respond(chat, "reject")
    assert (chat.mode, len(pitches(project))) == ("plan", 8)
    respond(chat, "once")
    assert (chat.mode, pitches(project)) == ("agent", [43, 43])


def test_chat_mode_offers_and_runs_no_tools(model, chat):
    Chat.objects.update(mode="chat")
    model.script += [Say(calls=[("midi_query", {})]), Say("Just talk.")]
    turn(chat)
    assert ([t["function"]["name"] for t in model.requests[0]["tools"]], results(chat)[0][:9]) == (
        ["change_mode"],
        "Chat mode",
    )


def scripted(model, **scripts):
    """Each agent's replies, picked by a word in its first message after any fork."""

    def decide(body):
        said = [message["content"] for message in body["messages"] if message["role"] == "user"]
        return next(scripts[word] for text in reversed(said) for word in scripts if text.endswith(word)).pop(0)

    model.decide = decide


def delegate(*tasks, agent="arranger", background=False, **more):
    return "delegate", {"tasks": [{"agent": agent, "task": task, **more} for task in tasks], "background": background}


def test_subagents_write_candidates_at_once_and_report_to_a_parent_that_holds_no_worker(model, chat, project):
    offer_model(model, name="small")

    def writer(name):
        return [
            Say(calls=[("candidate", {"action": "start", "name": name}), WRITE, ("todo", {"done": [1]})]),
            Say(f"Wrote {name}."),
        ]

    go = [Say(calls=[("todo", {"add": ["Two"]}), delegate("one", "two", model="small")]), Say("Both.")]
    scripted(model, Go=go, one=writer("One"), two=writer("Two"))
    in_background(run := say(chat)).join()
    assert (Run.objects.get(id=run.id).status, run.children.count()) == ("waiting", 2)
    for thread in [in_background(child) for child in run.children.all()]:
        thread.join()
    subagents.hear(chat.id)
    settle()
    chat.refresh_from_db()
    assert ("Wrote One." in results(chat)[1], "Wrote Two." in results(chat)[1], last_text(chat)) == (
        True,
        True,
        "Both.",
    )
    assert (project.candidates.count(), len(pitches(project)), chat.todos[0]["status"]) == (2, 8, "done")
    assert sorted(request["model"] for request in model.requests) == ["scripted"] * 2 + ["small"] * 4
    assert chat.tokens == sum(
        message.usage["input"] + 7 for c in Chat.objects.all() for message in c.messages.exclude(usage={})
    )


def test_a_subagent_has_no_more_rights_than_its_role_and_its_parent(model, chat, project):
    scripted(
        model,
        Go=[
            Say(calls=[delegate("judge", agent="critic")]),
            Say("Heard."),
            Say(calls=[delegate("write")]),
            Say("Heard."),
        ],
        judge=[Say(calls=[WRITE, delegate("again")]), Say("Dull.")],
        write=[Say(calls=[WRITE]), Say("Could not.")],
    )
    turn(chat)
    Chat.objects.update(mode="plan")
    turn(chat)
    critic, arranger = chat.agents.order_by("id")
    assert [result[-20:] for result in results(critic)] == ["is not yours to use."] * 2
    assert (results(arranger)[0][:9], len(pitches(project))) == ("Plan mode", 8)


def test_a_background_fork_is_steered_heard_from_and_undone_with_the_turn(model, chat, project, user):
    def go():
        yield Say("Context word.", [ADD])
        yield Say(calls=[delegate("bass", background=True, fork=True)])
        agent = chat.agents.get().id
        yield Say(
            calls=[
                ("message_agent", {"agent_id": agent, "text": "lower bass"}),
                ("task_result", {"agent_id": agent, "wait": False}),
            ]
        )
        yield Say("It is working.")
        yield Say("It is done.")

    replies, own = go(), [Say(calls=[WRITE]), Say("Low enough.")]
    model.decide = lambda body: own.pop(0) if "You are an arranger" in body["messages"][0]["content"] else next(replies)
    assert (turn(chat).status, last_text(chat), "still working" in results(chat)[-1]) == ("done", "It is done.", True)
    assert all(words in json.dumps(model.requests[-2]) for words in ("Context word.", "lower bass"))
    assert "Low enough." in json.dumps(model.requests[-1])
    history.undo(project, Author(user))
    assert (len(pitches(project)), project.steps.filter(undoable=True).count()) == (8, 1)


def test_stop_ends_subagents_too(model, chat):
    scripted(model, Go=[Say(calls=[delegate("slow")])], slow=[Say("A long and winding answer", gate=threading.Event())])
    in_background(run := say(chat)).join()
    thread = in_background(run.children.get())
    until(lambda: len(model.requests) == 2)
    turns.stop(chat)
    thread.join(1)
    assert (thread.is_alive(), set(Run.objects.values_list("status", flat=True))) == (False, {"stopped"})
