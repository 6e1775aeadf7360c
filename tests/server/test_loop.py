"""The loop: order, budgets, steering, dying, context, commands and schedules."""

import gc
import json
import re
import threading
import time
from datetime import timedelta
from itertools import pairwise

import pytest
from django.db import connection
from django.utils import timezone

from apps.accounts.models import User
from apps.agent import events, loop, providers, streaming, tasks, timeline, transcript, turns
from apps.agent.models import Chat, Message, Model, Preferences, Provider, Run, Schedule
from apps.agent.transcript import Transcript, shelf, tokens_in
from apps.connectors import pipeline
from apps.core import live, pressure, registry
from apps.core.errors import MissingError
from apps.core.tooling import Tool
from tests.model_server import Say
from tests.server.test_writing import pitches
from tests.server.turns import ADD, WRITE, in_background, last_text, results, say, settle, turn
from tests.servers import until

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("one_wire")]
JSON = "application/json"


@pytest.fixture
def declare(monkeypatch):
    def declare(function, *touches):
        monkeypatch.setitem(registry.TOOLS, function.__name__, Tool(function.__name__, "", function, touches))

    return declare


def test_reads_run_eight_at_a_time_and_never_pass_a_write(model, chat, declare):
    together, order = threading.Barrier(8, timeout=10), []

    def look(call, waits: bool):
        order.append("read")
        return str(together.wait()) if waits else "alone"

    def change(call):
        order.append("write")
        return ""

    declare(look)
    declare(change, "projects")
    calls = [*[("look", {"waits": True})] * 8, ("look", {"waits": False}), ("change", {}), ("look", {"waits": False})]
    model.script += [Say(calls=calls), Say("Done.")]
    turn(chat)
    assert sorted(results(chat)[:8]) == list("01234567")
    assert order == ["read"] * 9 + ["write", "read"]


def test_stop_reaches_a_tool_and_leaves_every_call_with_a_result(model, chat, declare):
    began, ended = threading.Event(), threading.Event()

    def slow(call):
        began.set()
        call.stopped.wait(20)
        ended.set()
        return "late"

    declare(slow, "projects")
    model.script += [Say(calls=[("slow", {}), WRITE]), Say("Next.")]
    thread = in_background(say(chat))
    began.wait(20)
    turns.stop(chat)
    assert ended.wait(1)
    thread.join()
    assert [result[:8] for result in results(chat)] == ["The turn", "Not run:"]
    assert turn(chat).status == "done"


@pytest.mark.parametrize(
    ("limit", "words", "requests"),
    [
        ({}, "50 rounds", 50),
        ({"tokens": 2500}, "2,500 tokens", 3),
        ({"cost": 0.15}, "0.15 in cost", 2),
        ({"minutes": 1e-5}, "minutes", 0),
    ],
)
def test_a_turn_ends_at_its_budget(model, chat, user, limit, words, requests):
    Model.objects.update(input_price=100)
    Preferences.objects.create(user=user, **limit)
    model.decide = lambda body: Say(calls=[("todo", {})], tokens=1000)
    assert (turn(chat).status, words in last_text(chat), len(model.requests)) == ("failed", True, requests)


def test_a_members_cap_outlives_their_chats_and_needs_prices(model, chat, user):
    model.decide = lambda body: Say("Yes.", tokens=1000)
    Provider.objects.update(monthly_cap=0.05)
    assert (turn(chat).status, "no prices" in last_text(chat)) == ("failed", True)
    Model.objects.update(input_price=100, output_price=0)
    assert turn(chat).status == "done"
    chat.delete()
    chat = Chat.objects.create(owner=user)
    assert (turn(chat).status, "spending cap" in last_text(chat)) == ("failed", True)
    Provider.objects.update(shared=False)
    turn(chat)
    assert "No model is set up" in last_text(chat)


def test_only_the_owner_spends_the_key_in_the_environment(user, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-owner-s")
    Model.objects.all().delete()
    assert [len(Model.offered_to(each)) for each in (User(is_superuser=True), user)] == [1, 0]


def test_a_message_during_a_turn_steers_it_and_a_second_worker_stays_out(model, chat):
    gate = threading.Event()
    model.script += [Say("Writing it in a major key", gate=gate), Say("Minor, then.")]
    thread = in_background(run := say(chat))
    until(lambda: model.requests)
    assert say(chat, "No, minor") == run
    loop.advance(run.id)
    gate.set()
    thread.join()
    assert (last_text(chat), len(model.requests)) == ("Minor, then.", 2)


@pytest.mark.parametrize("fatal", range(1, 14))
def test_a_worker_that_dies_at_any_commit_does_nothing_twice(model, chat, project, monkeypatch, declare, fatal):
    append, posted = ("midi_write", {"track_id": 1, "score": "3: A4", "mode": "append"}), []

    def post(call):
        posted.append(1)
        return "Posted."

    declare(post, "projects")
    script = [Say(calls=[append, append]), Say(calls=[append, ("post", {}), append]), Say("Done.")]
    model.decide = lambda body: script[sum(message["role"] == "assistant" for message in body["messages"])]
    run, emit, emitted = say(chat), events.emit, []

    def dying(*arguments):
        emit(*arguments)
        emitted.append(arguments)
        if len(emitted) == fatal:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(events, "emit", dying)
        loop.advance(run.id)
    Run.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    monkeypatch.setattr(tasks.advance_run, "delay", loop.advance)
    tasks.resume_runs()
    assert (chat.runs.get().status, pitches(project).count(69), last_text(chat)) == ("done", 4, "Done.")
    assert (posted, "may or may not" in results(chat)[3]) == ([1], fatal == 9)


def test_the_estimate_knows_cjk():
    assert (tokens_in("你好" * 500), tokens_in("hello, " * 500)) == (1000, 1000)


def test_a_long_answer_is_stored_and_read_on_by_its_handle(model, chat, declare):
    def long(call):
        return "x " * 50_000 + "needle"

    def decide(body):
        if handle := re.search(r'handle "(\w+)"', body["messages"][-1]["content"]):
            assert "retrieve_tool_result" in json.dumps(body["tools"])
            return Say(calls=[("retrieve_tool_result", {"handle": handle[1], "find": "needle"})])
        return Say("Done.") if len(model.requests) > 1 else Say(calls=[("long", {})])

    declare(long)
    model.decide = decide
    turn(chat)
    assert (len(results(chat)[0]) < 15_000, results(chat)[1]) == (True, "needle")


@pytest.mark.parametrize(("stated", "summarises"), [(16_000, True), (16_000, False), (128_000, True)])
def test_a_long_chat_stays_within_the_window_and_keeps_its_transcript(model, chat, stated, summarises):
    Model.objects.update(window=stated)
    model.window = 16_000

    def decide(body):
        if "tools" not in body:
            return Say("They like oboes.") if summarises else Say("No.", status=404)
        return Say(calls=[("midi_query", {})]) if body["messages"][-1]["role"] == "user" else Say("Noted. " * 200)

    model.decide = decide
    for number in range(14):
        assert turn(chat, f"Request {number} " + "words " * 300).status == "done", last_text(chat)
    sent = json.dumps(model.requests[-1])
    assert ("They like oboes" if summarises else "dropped here") in sent
    assert ("Request 13" in sent, "Request 0" in sent) == (True, False)
    assert chat.messages.filter(role="user", text__startswith="Request").count() == 14
    kept = shelf.take(chat).messages.values()  # memory does not grow with what summaries cover
    assert not any(each.text.startswith("Request 0") for each in kept)


def test_turns_that_wait_for_their_model_hold_no_more_history_than_the_shelf(model, chat, monkeypatch):
    monkeypatch.setattr(transcript, "KEPT_TOKENS", 100)
    chats, gate = [turns.new_chat(chat.owner) for _ in range(3)], threading.Event()
    model.decide = lambda body: Say("Long ago. " * 100)
    for each in chats:
        turn(each)
    model.decide = lambda body: Say("Let me think.", gate=gate)

    def held():
        ids = [each.id for each in chats]
        return {o.chat_id for o in gc.get_objects() if type(o) is Message and o.chat_id in ids and "ago" in o.text}

    threads = [in_background(say(each)) for each in chats]
    try:
        until(lambda: len(model.requests) == 6)
        gc.collect()
        assert len(held()) == 1
    finally:
        gate.set()
        for thread in threads:
            thread.join()
    assert [last_text(each) for each in chats] == ["Let me think."] * 3


def test_a_second_try_reads_the_same_history_again_if_the_shelf_has_dropped_it(model, chat):
    def overloaded(body):
        shelf.kept.clear()
        say(chat, "And one more thing")
        connection.close()
        model.decide = lambda body: Say("Done.")
        return Say("Busy.", status=503)

    model.decide = lambda body: Say("Hello.")
    turn(chat)
    model.decide = overloaded
    assert turn(chat, "Add a bass").status == "done"
    failed, again, steered = (body["messages"] for body in model.requests[1:])
    assert (again, len(again)) == (failed, 4)
    assert "And one more thing" in steered[-1]["content"]


def test_slash_commands(model, chat, page):
    def command(text):
        response = page.post(f"/api/chats/{chat.id}/messages", {"text": text, "key": str(time.time())}, JSON)
        settle()
        return response.json() if text in ("/new", "/nonsense") else last_text(chat)

    model.script += [Say("Hello there."), Say("A greeting."), Say("Two."), Say("Three.")]
    turn(chat, "Secret word")
    assert all(
        f"/{name} " in command("/help") for name in ("new", "model", "compact", "context", "cost", "agents", "clear")
    )
    assert (command("/model script"), command("/agents")[:10]) == ("● openai scripted/scripted", "arranger: ")
    assert ("of 128,000 tokens" in command("/context"), f"{chat.tokens:,} tokens" in command("/cost")) == (True, True)
    assert command("/compact") == "A greeting."
    turn(chat)
    assert ("Secret word" in (sent := json.dumps(model.requests[-1])), "A greeting." in sent, "128,000" in sent) == (
        False,
        True,
        False,
    )
    command("/clear")
    turn(chat)
    assert len(model.requests[-1]["messages"]) == 2
    assert (command("/new") > chat.id, "/help" in command("/nonsense")["detail"]) == (True, True)


def test_a_goal_keeps_the_turn_going_until_it_is_met_or_the_budget_is_spent(model, chat):
    model.script += [Say("Half."), Say(calls=[("goal", {"status": "met"})]), Say("All.")]
    assert (turn(chat, "/goal 16 bars of bass").status, chat.goal, last_text(chat)) == ("done", "", "All.")
    model.decide = lambda body: Say("Later.")
    assert (turn(chat, "/goal a symphony").status, chat.goal, "given up" in last_text(chat)) == ("failed", "", True)


def test_an_edited_message_replaces_its_turn_and_that_turns_edits(model, chat, page, project):
    model.script += [Say(calls=[WRITE]), Say("Low."), Say("Nothing, then.")]
    turn(chat, "Make it low")
    url = f"/api/chats/{chat.id}"
    page.post(f"{url}/messages/{chat.messages.first().id}/again", {"text": "Leave it", "key": "k"}, JSON)
    settle()
    assert [message["text"] for message in page.get(url).json()["messages"]] == ["Leave it", "Nothing, then."]
    assert (len(pitches(project)), "G2/1" in json.dumps(model.requests[-1])) == (8, False)
    assert len(page.get(f"{url}/export?format=json").json()["messages"]) == 5


def test_chats_are_searched_renamed_forked_exported_and_deleted(model, chat, page):
    model.script += [Say(calls=[ADD], thinking="Hm"), Say("A Shuffle."), Say("In the fork.")]
    run, url = turn(chat, "Drums"), f"/api/chats/{chat.id}"
    assert [(span["kind"], span["name"]) for span in page.get(f"{url}/runs/{run.id}").json()] == [
        ("model", "scripted"), ("tool", "track"), ("model", "scripted")
    ]  # fmt: skip
    page.patch(url, {"title": "Groove/1"}, JSON)
    fork = Chat.objects.get(id=page.post(f"{url}/fork", {}, JSON).json())
    exported = page.get(f"{url}/export")
    assert ("A Shuffle." in exported.text, exported["Content-Disposition"]) == (
        True,
        'attachment; filename="Groove 1.md"',
    )
    page.delete(url)
    assert (turn(fork).status, "A Shuffle." in json.dumps(model.requests[-1])) == ("done", True)
    assert [[each["title"] for each in page.get(f"/api/chats?search={word}").json()] for word in ("shuffle", "waltz")] == [
        ["Groove/1 (fork)"], []
    ]  # fmt: skip


def test_a_scheduled_prompt_runs_once_when_due_and_unattended(model, page, project):
    body = {"prompt": "Tidy up", "cron": "0 9 * * mon", "timezone": "Asia/Shanghai", "project": project.id}
    for bad in ({"cron": "0 9 31 2 *"}, {"cron": "often"}, {"timezone": "../etc"}):
        assert page.post("/api/settings/schedules", body | bad, JSON).status_code == 400
    assert page.post("/api/settings/schedules", body, JSON).json()["due"].endswith("09:00:00+08:00")
    tasks.run_schedules()
    Schedule.objects.update(due=timezone.now() - timedelta(days=30))
    model.script.append(Say("Tidy."))
    for _ in range(2):
        tasks.run_schedules()
        settle()
    assert (Chat.objects.get().unattended, last_text(Chat.objects.get())) == (True, "Tidy.")


def test_a_run_is_exported_over_otlp_without_what_was_said(model, chat, monkeypatch):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", model.url("anthropic"))
    timeline._provider.cache_clear()
    model.script += [Say(calls=[ADD]), Say("Private words")]
    tasks.trace_run(turn(chat, "Private words").id)
    spans = ExportTraceServiceRequest.FromString(model.traces[0]).resource_spans[0].scope_spans[0].spans
    assert [span.name for span in spans] == [
        "chat scripted",
        "execute_tool track",
        "chat scripted",
        "invoke_agent atri",
    ]
    assert b"Private" not in model.traces[0]


def test_a_first_message_that_is_refused_leaves_no_session(user):
    with pytest.raises(MissingError):
        pipeline.deliver(user, pipeline.Incoming(message="/nonsense"))
    assert not user.chats.exists()


def test_an_older_summary_that_changes_does_not_become_the_latest(chat):
    def add(role, text, covers=0):
        events.emit(chat, message := Message(chat=chat, role=role, text=text, covers=covers))
        return message

    older = add("summary", "Older", add("user", "One").id)
    add("summary", "Newer", add("user", "Two").id)
    transcript = Transcript().refresh(chat)
    events.emit(chat, older)
    assert [each.text for each in transcript.refresh(chat).read()] == ["Newer"]


def test_words_make_way_only_while_someone_edits(page, project, monkeypatch):
    monkeypatch.setattr(pressure.Pressure, "__call__", lambda self: 1)
    monkeypatch.setattr(pressure.pressure, "edited", float("-inf"))
    assert pressure.pressure_on_edits() == 0
    edit = {"op": "add_notes", "track_id": 1, "notes": [{"start": 0, "length": 3360, "pitch": 60}]}
    page.post(f"/api/projects/{project.id}/edits", {"edits": [edit], "key": "one"}, JSON)
    assert pressure.pressure_on_edits() == 1


@pytest.mark.parametrize(("level", "counts"), [(0, [40]), (1, range(2, 20))])
def test_words_go_out_singly_when_calm_and_in_batches_under_pressure(chat, model, monkeypatch, level, counts):
    sent = []
    monkeypatch.setattr(streaming, "pressure_on_edits", lambda: level)
    monkeypatch.setattr(live, "send_now", lambda record, news: sent.extend(news.get("pieces", ())))
    model.script += [Say(text := "".join(f"word{n:02} " for n in range(40)), pause=0.01)]
    turn(chat)
    until(lambda: "".join(piece["words"] for piece in sent) == text, 2)
    assert len(sent) in counts and all(text[piece["at"] :].startswith(piece["words"]) for piece in sent)


@pytest.mark.parametrize(("level", "rests"), [(0, [0]), (1, range(2, 20))])
def test_a_long_reply_is_read_in_batches_under_pressure(chat, model, monkeypatch, level, rests):
    times, add = [], streaming.Stream.add
    monkeypatch.setattr(providers, "pressure_on_edits", lambda: level)
    monkeypatch.setattr(streaming.Stream, "add", lambda *given: (times.append(time.monotonic()), add(*given)))
    model.script += [Say(text := "".join(f"word{n:02} " for n in range(80)), pause=0.02)]
    turn(chat)
    assert last_text(chat) == text
    assert sum(b - a >= providers.BUSY_REST_SECONDS / 2 for a, b in pairwise(times)) in rests
